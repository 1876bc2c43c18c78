package jdk.internal.util;

import javaot.bulk.Spans;
import javaot.bulk.Words;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** Compares and hashes arrays. */
@Patches("jdk.internal.util.ArraysSupport")
final class ArrayLoopsPatch {
    private ArrayLoopsPatch() {}

    /** Gives -1 if all are the same, which tells the caller that no elements remain to be compared. */
    @Faster
    static int vectorizedMismatch(Object left, long from, Object right, long to, int count, int shift) {
        int size = Math.min(count, 1 << 16) << shift;
        int same = size >= Long.BYTES && Words.suit(size)
                ? Words.equalPrefix(left, from, right, to, size) >> shift
                : Spans.equalPrefix(left, from, right, to, Math.max(count, 0), shift);
        return same < count ? same : -1;
    }

    /** As under HotSpot, the callers of these two have checked the range. */
    @Faster
    static int hashCodeOfUnsigned(byte[] bytes, int from, int count, int initial) {
        return Words.suit(count)
                ? Words.hash(bytes, from, count, initial)
                : Spans.hash(bytes, from, count, initial, Spans.UNSIGNED_BYTE);
    }

    @Faster
    private static int vectorizedHashCode(Object array, int from, int count, int initial, int type) {
        return count < 32
                ? vectorizedHashCode(array, from, count, initial, type)
                : Spans.hash(array, from, count, initial, type);
    }
}
