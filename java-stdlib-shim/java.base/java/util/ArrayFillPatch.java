package java.util;

import javaot.bulk.Spans;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** Leaves long fills to a stub, which has wider vectors than compiled code. */
@Patches("java.util.Arrays")
final class ArrayFillPatch {
    private ArrayFillPatch() {}

    private static boolean isLong(int from, int end, int length, int shift) {
        return end - from >= 256 >> shift && Spans.fits(from, end - from, length);
    }

    @Faster
    static void fill(byte[] array, byte value) {
        if (array != null && isLong(0, array.length, array.length, 0)) {
            fill(array, 0, array.length, value);
        } else {
            fill(array, value);
        }
    }

    @Faster
    static void fill(byte[] array, int from, int end, byte value) {
        if (array != null && isLong(from, end, array.length, 0)) {
            Spans.fill(array, from, end - from, 0, (value & 0xffL) * 0x0101010101010101L);
        } else {
            fill(array, from, end, value);
        }
    }

    @Faster
    static void fill(char[] array, char value) {
        if (array != null && isLong(0, array.length, array.length, 1)) {
            fill(array, 0, array.length, value);
        } else {
            fill(array, value);
        }
    }

    @Faster
    static void fill(char[] array, int from, int end, char value) {
        if (array != null && isLong(from, end, array.length, 1)) {
            Spans.fill(array, from, end - from, 1, value * 0x0001000100010001L);
        } else {
            fill(array, from, end, value);
        }
    }

    @Faster
    static void fill(int[] array, int value) {
        if (array != null && isLong(0, array.length, array.length, 2)) {
            fill(array, 0, array.length, value);
        } else {
            fill(array, value);
        }
    }

    @Faster
    static void fill(int[] array, int from, int end, int value) {
        if (array != null && isLong(from, end, array.length, 2)) {
            Spans.fill(array, from, end - from, 2, (value & 0xffffffffL) * 0x100000001L);
        } else {
            fill(array, from, end, value);
        }
    }

    @Faster
    static void fill(long[] array, long value) {
        if (array != null && isLong(0, array.length, array.length, 3)) {
            fill(array, 0, array.length, value);
        } else {
            fill(array, value);
        }
    }

    @Faster
    static void fill(long[] array, int from, int end, long value) {
        if (array != null && isLong(from, end, array.length, 3)) {
            Spans.fill(array, from, end - from, 3, value);
        } else {
            fill(array, from, end, value);
        }
    }
}
