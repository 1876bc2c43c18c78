package java.lang.invoke;

import java.lang.reflect.Array;
import java.util.Collections;
import javaot.runtime.Throws;
import jdk.internal.vm.annotation.Hidden;

/** Handles that make values, or that rearrange the arguments and result of another. The JDK has checked the types. */
final class Combinators {
    private Combinators() {}

    static MethodHandle constant(Class<?> type, Object value) {
        return new Behavior() {
            @Override
            Object call(Object[] arguments) {
                return value;
            }
        }.withType(MethodType.methodType(type));
    }

    static MethodHandle identity(Class<?> type) {
        return new Behavior() {
            @Override
            Object call(Object[] arguments) {
                return arguments[0];
            }
        }.withType(MethodType.methodType(type, type));
    }

    /** Returns a new array of its arguments. */
    static MethodHandle array(Class<?> arrayType, int length) {
        Class<?> component = arrayType.getComponentType();
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) {
                Object array = Array.newInstance(component, arguments.length);
                for (int i = 0; i < arguments.length; i++) {
                    setElement(array, i, arguments[i]);
                }
                return array;
            }
        }.withType(MethodType.methodType(arrayType, Collections.nCopies(length, component)));
    }

    /** Unlike reflection, this fails as an array store does. */
    private static void setElement(Object array, int index, Object value) {
        if (array instanceof Object[] references) {
            references[index] = value;
        } else {
            Array.set(array, index, value);
        }
    }

    static MethodHandle arrayAccess(MethodType type, MethodHandleImpl.ArrayAccess access) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) {
                int length = Array.getLength(arguments[0]);
                if (access == MethodHandleImpl.ArrayAccess.LENGTH) {
                    return length;
                }
                int index = (Integer) arguments[1];
                if (index < 0 || index >= length) {
                    Throws.arrayIndex(index, length);
                }
                if (access == MethodHandleImpl.ArrayAccess.GET) {
                    return Array.get(arguments[0], index);
                }
                setElement(arguments[0], index, arguments[2]);
                return null;
            }
        }.withType(type);
    }

    /** The values are already of their parameters' types. */
    static BoundMethodHandle insert(MethodHandle target, int position, Object... values) {
        Behavior inner = Behavior.of(target);
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                return inner.call(splice(arguments, position, 0, values));
            }
        }.withType(target.type().dropParameterTypes(position, position + values.length));
    }

    /** Passes the arguments at these indices. */
    static MethodHandle select(MethodHandle target, MethodType type, int[] indices) {
        Behavior inner = Behavior.of(target);
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object[] selected = new Object[indices.length];
                for (int i = 0; i < selected.length; i++) {
                    selected[i] = arguments[indices[i]];
                }
                return inner.call(selected);
            }
        }.withType(type);
    }

    static MethodHandle spread(MethodHandle target, int position, Class<?> arrayType, int length) {
        Behavior inner = Behavior.of(target);
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                MethodHandleImpl.checkSpreadArgument(arguments[position], length);
                Object[] elements = new Object[length];
                for (int i = 0; i < length; i++) {
                    elements[i] = Array.get(arguments[position], i);
                }
                return inner.call(splice(arguments, position, 1, elements));
            }
        }.withType(target.type().replaceParameterTypes(position, position + length, arrayType));
    }

    /**
     * Calls the combiner with the arguments from a position on, and then the target with its result, if it has one, at
     * that position. The target gets the combiner's arguments too if {@code keepsArguments}.
     */
    static MethodHandle combine(MethodHandle target, MethodType type, int position, MethodHandle combiner,
            boolean keepsArguments) {
        Behavior inner = Behavior.of(target);
        Behavior first = Behavior.of(combiner);
        int count = combiner.type().parameterCount();
        int removed = keepsArguments ? 0 : count;
        boolean isVoid = combiner.type().returnType() == void.class;
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object result = first.call(slice(arguments, position, count));
                return inner.call(isVoid ? splice(arguments, position, removed) : splice(arguments, position, removed, result));
            }
        }.withType(type);
    }

    /** Calls the filter with the arguments that the target does not take, and then its result if it has one. */
    static MethodHandle filterResult(MethodHandle target, MethodHandle filter) {
        Behavior inner = Behavior.of(target);
        Behavior last = Behavior.of(filter);
        int count = target.type().parameterCount();
        boolean isVoid = target.type().returnType() == void.class;
        int extra = filter.type().parameterCount() - (isVoid ? 0 : 1);
        MethodType type = target.type().changeReturnType(filter.type().returnType());
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object result = inner.call(extra == 0 ? arguments : slice(arguments, 0, count));
                Object[] rest = slice(arguments, count, extra);
                return last.call(isVoid ? rest : splice(rest, extra, 0, result));
            }
        }.withType(type.appendParameterTypes(filter.type().parameterList().subList(0, extra)));
    }
}
