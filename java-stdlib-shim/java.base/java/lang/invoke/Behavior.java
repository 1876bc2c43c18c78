package java.lang.invoke;

import jdk.internal.vm.annotation.Hidden;

/**
 * What a method handle does when it is called. It takes the place of the handle's {@code LambdaForm}, which the JDK
 * would turn into a class, so handles that share a form share their behaviour.
 *
 * <p>Arguments and results are boxed: a primitive is in exactly its own box, and {@code void} is null. The caller has
 * checked the types. Nobody writes to an array of arguments once it has been passed.
 */
abstract class Behavior extends FormPatch {
    Behavior() {
        super(0, 0, false, null, null, null);
    }

    /** Implementations are {@code Hidden}, so that neither stack traces nor caller-sensitive methods see them. */
    abstract Object call(Object[] arguments) throws Throwable;

    static Behavior of(MethodHandle handle) {
        return (Behavior) (Object) handle.form;
    }

    final LambdaForm asForm() {
        return (LambdaForm) (Object) this;
    }

    final BoundMethodHandle withType(MethodType type) {
        // The handle itself is an argument of the call.
        MethodType.checkSlotCount(type.parameterSlotCount() + 1);
        return SimpleMethodHandle.make(type, asForm());
    }

    /** A copy of the arguments in which {@code inserted} stands for the {@code removed} ones at a position. */
    static Object[] splice(Object[] arguments, int position, int removed, Object... inserted) {
        Object[] result = new Object[arguments.length - removed + inserted.length];
        System.arraycopy(arguments, 0, result, 0, position);
        System.arraycopy(inserted, 0, result, position, inserted.length);
        int rest = position + removed;
        System.arraycopy(arguments, rest, result, position + inserted.length, arguments.length - rest);
        return result;
    }

    static Object[] slice(Object[] arguments, int position, int count) {
        Object[] result = new Object[count];
        System.arraycopy(arguments, position, result, 0, count);
        return result;
    }

    @Hidden
    final Object callWith(Object... arguments) throws Throwable {
        return call(arguments);
    }
}
