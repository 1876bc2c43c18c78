package java.lang.invoke;

import static java.lang.invoke.FormPatch.WHY;

import java.lang.invoke.MethodHandleImpl.ArrayAccess;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.vm.annotation.Hidden;
import sun.invoke.util.Wrapper;

/** Sends the JDK's combinators to {@link Combinators} and {@link Conversion}, once its own checks have passed. */
final class CombinatorPatches {
    private CombinatorPatches() {}

    @Patches("java.lang.invoke.MethodHandle")
    static final class Handle {
        @Shadow
        private native MethodType asSpreaderChecks(Class<?> arrayType, int position, int length);

        private MethodHandle self() {
            return (MethodHandle) (Object) this;
        }

        @Replace(why = "The arguments are already as a behaviour takes them.")
        @Hidden
        Object invokeWithArguments(Object... arguments) throws Throwable {
            Object[] own = arguments == null ? new Object[0] : Behavior.slice(arguments, 0, arguments.length);
            return HandleCalls.invoke(self(), MethodType.genericMethodType(own.length), own);
        }

        @Replace(why = WHY)
        MethodHandle asSpreader(int position, Class<?> arrayType, int length) {
            return Combinators.spread(self().asType(asSpreaderChecks(arrayType, position, length)), position, arrayType, length);
        }

        @Replace(why = WHY)
        MethodHandle asCollector(int position, Class<?> arrayType, int length) {
            self().asCollectorChecks(arrayType, position, length);
            MethodType type = self().type().asCollectorType(arrayType, position, length);
            return Combinators.combine(self(), type, position, Combinators.array(arrayType, length), false);
        }
    }

    @Patches("java.lang.invoke.MethodHandleImpl")
    static final class Internals {
        @Replace(why = WHY)
        static MethodHandle makePairwiseConvertByEditor(MethodHandle target, MethodType type, boolean isStrict, boolean isExact) {
            return Conversion.adapt(target, type, isStrict);
        }

        @Replace(why = WHY)
        static MethodHandle makeConstantReturning(Class<?> type, Object value) {
            return Combinators.constant(type, Conversion.bound(value, type));
        }

        @Replace(why = WHY)
        private static MethodHandle makeCollector(Class<?> arrayType, int length) {
            return Combinators.array(arrayType, length);
        }

        @Replace(why = "The JDK looks up an accessor by a computed name.")
        static MethodHandle makeArrayElementAccessor(Class<?> arrayType, ArrayAccess access) {
            Class<?> element = arrayType.getComponentType();
            if (element == null) {
                throw new IllegalArgumentException("not an array: " + arrayType);
            }
            MethodType type = access == ArrayAccess.GET ? MethodType.methodType(element, arrayType, int.class)
                    : access == ArrayAccess.SET ? MethodType.methodType(void.class, arrayType, int.class, element)
                    : MethodType.methodType(int.class, arrayType);
            return Combinators.arrayAccess(type, access);
        }

        @Replace(why = "The JDK generates a class to stand in for the caller.")
        static MethodHandle bindCaller(MethodHandle handle, Class<?> caller) {
            return handle;
        }
    }

    @Patches("java.lang.invoke.MethodHandles")
    static final class Handles {
        @Shadow
        private static native Class<?>[] insertArgumentsChecks(MethodHandle target, int count, int position);

        @Shadow
        private static native int dropArgumentChecks(MethodType type, int position, Class<?>[] dropped);

        @Shadow
        private static native void filterArgumentChecks(MethodHandle target, int position, MethodHandle filter);

        @Shadow
        private static native MethodType collectArgumentsChecks(MethodHandle target, int position, MethodHandle filter);

        @Shadow
        private static native Class<?> foldArgumentChecks(int position, MethodType target, MethodType combiner);

        @Shadow
        private static native void filterReturnValueChecks(MethodType target, MethodType filter);

        @Replace(why = WHY)
        private static MethodHandle makeIdentity(Class<?> type) {
            return Combinators.identity(type);
        }

        @Replace(why = WHY)
        private static MethodHandle makePrimitiveZero(Wrapper primitive) {
            return Combinators.constant(primitive.primitiveType(), primitive.zero());
        }

        @Replace(why = WHY)
        static MethodHandle insertArguments(MethodHandle target, int position, Object... values) {
            Object[] bound = new Object[values.length];
            Class<?>[] parameters = insertArgumentsChecks(target, bound.length, position);
            for (int i = 0; i < bound.length; i++) {
                bound[i] = Conversion.bound(values[i], parameters[position + i]);
            }
            return bound.length == 0 ? target : Combinators.insert(target, position, bound);
        }

        @Replace(why = WHY)
        static MethodHandle permuteArguments(MethodHandle target, MethodType type, int... order) {
            int[] indices = order.clone();
            MethodHandles.permuteArgumentChecks(indices, type, target.type());
            return Combinators.select(target, type, indices);
        }

        @Replace(why = WHY)
        static MethodHandle dropArgumentsTrusted(MethodHandle target, int position, Class<?>[] dropped) {
            int count = dropArgumentChecks(target.type(), position, dropped);
            int[] kept = new int[target.type().parameterCount()];
            for (int i = 0; i < kept.length; i++) {
                kept[i] = i < position ? i : i + count;
            }
            return count == 0 ? target : Combinators.select(target, target.type().insertParameterTypes(position, dropped), kept);
        }

        @Replace(why = WHY)
        static MethodHandle dropReturn(MethodHandle target) {
            return MethodHandleImpl.makePairwiseConvert(target, target.type().changeReturnType(void.class), true);
        }

        @Replace(why = WHY)
        static MethodHandle filterArgument(MethodHandle target, int position, MethodHandle filter) {
            filterArgumentChecks(target, position, filter);
            return collectArguments(target, position, filter);
        }

        /** The positions count from 1, and come last first. */
        @Replace(why = WHY)
        private static MethodHandle filterRepeatedArgument(MethodHandle target, MethodHandle filter, int[] positions) {
            MethodHandle filtered = target;
            for (int position : positions) {
                filtered = collectArguments(filtered, position - 1, filter);
            }
            return filtered;
        }

        @Replace(why = WHY)
        static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
            return Combinators.combine(target, collectArgumentsChecks(target, position, filter), position, filter, false);
        }

        @Replace(why = WHY)
        static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
            int results = foldArgumentChecks(position, target.type(), combiner.type()) == void.class ? 0 : 1;
            MethodType type = target.type().dropParameterTypes(position, position + results);
            return Combinators.combine(target, type, position, combiner, true);
        }

        @Replace(why = WHY)
        static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
            filterReturnValueChecks(target.type(), filter.type());
            return Combinators.filterResult(target, filter);
        }

        @Replace(why = WHY)
        static MethodHandle collectReturnValue(MethodHandle target, MethodHandle filter) {
            return Combinators.filterResult(target, filter);
        }
    }
}
