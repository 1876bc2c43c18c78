package java.lang.invoke;

import jdk.internal.vm.annotation.ForceInline;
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
    @ForceInline
    static Object[] splice(Object[] arguments, int position, int removed, Object... inserted) {
        Object[] result = new Object[arguments.length - removed + inserted.length];
        copy(arguments, 0, result, 0, position);
        copy(inserted, 0, result, position, inserted.length);
        int rest = position + removed;
        copy(arguments, rest, result, position + inserted.length, arguments.length - rest);
        return result;
    }

    @ForceInline
    static Object[] slice(Object[] arguments, int position, int count) {
        Object[] result = new Object[count];
        copy(arguments, position, result, 0, count);
        return result;
    }

    /** Has no loop for a few elements, so that the arrays of a constant handle are never allocated. */
    @ForceInline
    @SuppressWarnings("fallthrough")
    private static void copy(Object[] source, int from, Object[] target, int to, int count) {
        switch (count) {
            case 4: target[to + 3] = source[from + 3];
            case 3: target[to + 2] = source[from + 2];
            case 2: target[to + 1] = source[from + 1];
            case 1: target[to] = source[from];
            case 0: break;
            default: System.arraycopy(source, from, target, to, count);
        }
    }

    @Hidden
    final Object callWith(Object... arguments) throws Throwable {
        return call(arguments);
    }
}
