package javaot.bulk;

import jdk.internal.misc.Unsafe;

/**
 * The stubs that compare, search, hash, fill and recode runs of elements. Callers check the ranges with {@link #fits}.
 * As with {@code Unsafe}, a place is an array and an offset, or null and an address. An element has {@code 1 << shift}
 * bytes.
 */
public final class Spans {
    /** Types of elements, numbered as in {@code ArraysSupport}. */
    public static final int UNSIGNED_BYTE = 4, CHAR = 5, BYTE = 8, SHORT = 9, INT = 10;

    private Spans() {}

    public static boolean fits(int from, int count, int length) {
        return (from | count) >= 0 && count <= length - from;
    }

    /** All arrays have their first element at the same offset. */
    public static long offset(int index, int shift) {
        return Unsafe.ARRAY_BYTE_BASE_OFFSET + ((long) index << shift);
    }

    /** How many leading elements are the same. */
    public static int equalPrefix(Object left, long from, Object right, long to, int count, int shift) {
        if (count <= Pieces.SIZE) {
            return equalBytes(left, from, right, to, count << shift) >> shift;
        }
        return Pieces.scan(count, (start, size) -> {
            long ahead = (long) start << shift;
            return equalBytes(left, from + ahead, right, to + ahead, size << shift) >> shift;
        });
    }

    public static int positivePrefix(byte[] bytes, long from, int count) {
        return count <= Pieces.SIZE
                ? positiveBytes(bytes, from, count)
                : Pieces.scan(count, (start, size) -> positiveBytes(bytes, from + start, size));
    }

    /** How many bytes come before the wanted one. */
    public static int skipTo(byte[] bytes, long from, int count, int wanted) {
        return count <= Pieces.SIZE
                ? otherBytes(bytes, from, count, wanted)
                : Pieces.scan(count, (start, size) -> otherBytes(bytes, from + start, size, wanted));
    }

    /** How many elements come before one that is {@code first} and has {@code last} at the distance after it. */
    public static int skipToPair(byte[] text, long from, int count, int distance, int first, int last, int shift) {
        return count <= Pieces.SIZE
                ? otherPairs(text, from, count, distance, first, last, shift)
                : Pieces.scan(count, (start, size) ->
                        otherPairs(text, from + ((long) start << shift), size, distance, first, last, shift));
    }

    /** Copies Latin-1 to UTF-16. */
    public static int widen(byte[] source, long from, Object target, long to, int count) {
        return count <= Pieces.SIZE
                ? widenPiece(source, from, target, to, count)
                : Pieces.scan(count, (start, size) -> widenPiece(source, from + start, target, to + 2L * start, size));
    }

    /** Copies chars to bytes up to one above {@code greatest}, which is a power of two less one. Gives their number. */
    public static int narrow(Object source, long from, byte[] target, long to, int count, int greatest) {
        return count <= Pieces.SIZE
                ? narrowPiece(source, from, target, to, count, greatest)
                : Pieces.scan(count, (start, size) ->
                        narrowPiece(source, from + 2L * start, target, to + start, size, greatest));
    }

    public static int hash(Object array, int from, int count, int initial, int type) {
        int shift = type == INT ? 2 : type == CHAR || type == SHORT ? 1 : 0;
        return count <= Pieces.SIZE
                ? hashPiece(array, offset(from, shift), count, initial, type)
                : Pieces.fold(count, initial, (hash, start, size) ->
                        hashPiece(array, offset(from + start, shift), size, hash, type));
    }

    /** The pattern has the element in each of its places, and the elements take at least eight bytes. */
    public static void fill(Object array, int from, int count, int shift, long pattern) {
        int end = from + count, at = from;
        // The last piece must not be too short.
        for (; end - at >= 2 * Pieces.SIZE; at += Pieces.SIZE) {
            fillBytes(array, offset(at, shift), Pieces.SIZE << shift, pattern);
            Pieces.poll();
        }
        fillBytes(array, offset(at, shift), end - at << shift, pattern);
    }

    private static native int equalBytes(Object left, long from, Object right, long to, int count);

    private static native int positiveBytes(byte[] bytes, long from, int count);

    private static native int otherBytes(byte[] bytes, long from, int count, int wanted);

    private static native int otherPairs(byte[] text, long from, int count, int distance, int first, int last, int shift);

    private static native int widenPiece(byte[] source, long from, Object target, long to, int count);

    private static native int narrowPiece(Object source, long from, byte[] target, long to, int count, int greatest);

    private static native int hashPiece(Object array, long from, int count, int initial, int type);

    private static native void fillBytes(Object array, long from, int size, long pattern);
}
