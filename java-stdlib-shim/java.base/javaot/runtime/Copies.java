package javaot.runtime;

import javaot.bulk.Pieces;
import javaot.bulk.Spans;
import javaot.bulk.Tiers;
import javaot.bulk.Words;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * Cloning, and {@code System.arraycopy} with HotSpot's messages.
 *
 * <p>Where an array is declared to be of a common primitive type, the compiler calls the method named for that type.
 */
public final class Copies {
    private Copies() {}

    /** The length of an array, or -1 for any other object. It must not be null. */
    public static native int lengthOf(Object object);

    @Hidden
    public static Object shallowCopy(Object original) {
        int klass = Intrinsics.klassOf(original);
        int length = original instanceof Object[] array ? array.length : lengthOf(original);
        if (length < 0) {
            Object copy = Intrinsics.newInstance(klass);
            copyContents(original, copy);
            return copy;
        }
        Object copy = Intrinsics.newArray(klass, length);
        System.arraycopy(original, 0, copy, 0, length);
        return copy;
    }

    static void copyBytes(Object source, int from, Object target, int to, int count) {
        if (!(source instanceof byte[] items && target instanceof byte[] places
                && tryMove(items, items.length, from, places, places.length, to, count, 0))) {
            copyAny(source, from, target, to, count);
        }
    }

    static Object cloneBytes(Object original) {
        byte[] copy = Unfilled.bytes(((byte[]) original).length);
        moveAll(original, copy, copy.length, 0);
        return copy;
    }

    static void copyChars(Object source, int from, Object target, int to, int count) {
        if (!(source instanceof char[] items && target instanceof char[] places
                && tryMove(items, items.length, from, places, places.length, to, count, 1))) {
            copyAny(source, from, target, to, count);
        }
    }

    static Object cloneChars(Object original) {
        char[] copy = Unfilled.chars(((char[]) original).length);
        moveAll(original, copy, copy.length, 1);
        return copy;
    }

    static void copyInts(Object source, int from, Object target, int to, int count) {
        if (!(source instanceof int[] items && target instanceof int[] places
                && tryMove(items, items.length, from, places, places.length, to, count, 2))) {
            copyAny(source, from, target, to, count);
        }
    }

    static Object cloneInts(Object original) {
        int[] copy = Unfilled.ints(((int[]) original).length);
        moveAll(original, copy, copy.length, 2);
        return copy;
    }

    static void copyLongs(Object source, int from, Object target, int to, int count) {
        if (!(source instanceof long[] items && target instanceof long[] places
                && tryMove(items, items.length, from, places, places.length, to, count, 3))) {
            copyAny(source, from, target, to, count);
        }
    }

    static Object cloneLongs(Object original) {
        long[] copy = Unfilled.longs(((long[]) original).length);
        moveAll(original, copy, copy.length, 3);
        return copy;
    }

    static void copyDoubles(Object source, int from, Object target, int to, int count) {
        if (!(source instanceof double[] items && target instanceof double[] places
                && tryMove(items, items.length, from, places, places.length, to, count, 3))) {
            copyAny(source, from, target, to, count);
        }
    }

    static Object cloneDoubles(Object original) {
        double[] copy = Unfilled.doubles(((double[]) original).length);
        moveAll(original, copy, copy.length, 3);
        return copy;
    }

    private static void moveAll(Object source, Object target, int count, int shift) {
        if (count <= Pieces.SIZE) {
            move(source, Spans.offset(0, 0), target, Spans.offset(0, 0), count << shift);
        } else {
            copyAny(source, 0, target, 0, count);
        }
    }

    /**
     * Copies elements of {@code 1 << shift} bytes between arrays of primitives with room for these lengths. It does
     * nothing, and says so, if a range is bad or very long.
     */
    @ForceInline
    public static boolean tryMove(
            Object source, int sourceLength, int from, Object target, int targetLength, int to, int count, int shift) {
        if ((from | to | count) < 0 || count > Pieces.SIZE || from > sourceLength - count || to > targetLength - count) {
            return false;
        }
        move(source, Spans.offset(from, shift), target, Spans.offset(to, shift), count << shift);
        return true;
    }

    @ForceInline
    private static void move(Object source, long from, Object target, long to, int size) {
        if (Tiers.hasIntrinsics() && size <= 16) {
            Words.move(source, from, target, to, size);
        } else {
            moveBytes(source, from, target, to, size);
        }
    }

    private static native void moveBytes(Object source, long from, Object target, long to, int size);

    @DontInline
    private static void copyAny(Object source, int from, Object target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
    }

    /** For a copy that {@link #tryCopy} has refused, or that is too long for one call of it. */
    @DontInline
    public static void copyInPiecesOrThrow(Object source, int from, Object target, int to, int count) {
        // Copying nothing at the ends checks the ranges and the types.
        boolean works = count > Pieces.SIZE && (from | to) >= 0 && tryCopy(source, from + count, target, to + count, 0);
        for (int left = count; works && left > 0; left -= Pieces.SIZE) {
            int size = Math.min(left, Pieces.SIZE), start = source == target && from < to ? left - size : count - left;
            works = tryCopy(source, from + start, target, to + start, size);
            Pieces.poll();
        }
        if (!works) {
            throw failure(source, from, target, to, count);
        }
    }

    private static native void copyContents(Object original, Object copy);

    /** Copies as far as {@code arraycopy} would, and returns false where that would throw. */
    public static native boolean tryCopy(Object source, int from, Object target, int to, int count);

    /** Why {@link #tryCopy} has failed. */
    @Hidden
    private static RuntimeException failure(Object source, int from, Object target, int to, int count) {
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
