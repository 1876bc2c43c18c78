package javaot.runtime;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;

/** Cloning, and {@code System.arraycopy} with HotSpot's messages. */
public final class Copies {
    private Copies() {}

    /** The length of an array, or -1 for any other object. It must not be null. */
    public static native int lengthOf(Object object);

    @Hidden
    public static Object shallowCopy(Object original) {
        int klass = Intrinsics.klassOf(original);
        int length = lengthOf(original);
        Object copy = length < 0 ? Intrinsics.newInstance(klass) : Intrinsics.newArray(klass, length);
        copyContents(original, copy);
        return copy;
    }

    private static native void copyContents(Object original, Object copy);

    /** Copies as far as {@code arraycopy} would, and returns false where that would throw. */
    public static native boolean tryCopy(Object source, int from, Object target, int to, int count);

    /** Why {@link #tryCopy} has failed. */
    @Hidden
    @DontInline
    public static RuntimeException failure(Object source, int from, Object target, int to, int count) {
        if (source == null || target == null) {
            return new NullPointerException();
        }
        Class<?> sourceType = source.getClass().getComponentType();
        Class<?> targetType = target.getClass().getComponentType();
        String problem;
        if (sourceType == null) {
            problem = "source type " + source.getClass().getName() + " is not an array";
        } else if (targetType == null) {
            problem = "destination type " + target.getClass().getName() + " is not an array";
        } else if (sourceType != targetType && (sourceType.isPrimitive() || targetType.isPrimitive())) {
            problem = "type mismatch: can not copy " + kind(sourceType) + "[] into " + kind(targetType) + "[]";
        } else {
            String range = rangeProblem(source, from, target, to, count);
            if (range != null) {
                return new ArrayIndexOutOfBoundsException("arraycopy: " + range);
            }
            problem = sourceType.isAssignableFrom(targetType)
                    ? "element type mismatch: can not cast one of the elements of " + sourceType.getName()
                            + "[] to the type of the destination array, " + targetType.getName()
                    : "type mismatch: can not copy " + sourceType.getName() + "[] into " + targetType.getName() + "[]";
        }
        return new ArrayStoreException("arraycopy: " + problem);
    }

    private static String rangeProblem(Object source, int from, Object target, int to, int count) {
        if (from < 0) {
            return outside("source", from, source);
        } else if (to < 0) {
            return outside("destination", to, target);
        } else if (count < 0) {
            return "length " + count + " is negative";
        } else if (count > lengthOf(source) - from) {
            return outside("last source", (long) from + count, source);
        }
        return count > lengthOf(target) - to ? outside("last destination", (long) to + count, target) : null;
    }

    private static String outside(String which, long index, Object array) {
        String kind = kind(array.getClass().getComponentType());
        return which + " index " + index + " out of bounds for " + kind + "[" + lengthOf(array) + "]";
    }

    private static String kind(Class<?> component) {
        return component.isPrimitive() ? component.getName() : "object array";
    }
}
