package javaot.runtime;

import jdk.internal.misc.Unsafe;

/**
 * Loops of the JDK over bytes, done eight at a time. Compiled code calls these in their place; the interpreter does not.
 *
 * <p>As with HotSpot's intrinsics, the callers of a search have checked the range. An array's elements start and are padded at
 * multiples of eight, so a word that starts at such an index may be read if its first byte may.
 */
public final class Words {
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    private static long wordAt(byte[] bytes, int index) {
        return Unsafe.getUnsafe().getLongUnaligned(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + index);
    }

    private static int firstByteOf(long bits) {
        return Long.numberOfTrailingZeros(bits) >>> 3;
    }

    /** The first index at which the arrays differ, which is {@code length} or more if they do not before that. */
    private static long mismatch(byte[] first, byte[] second, int length) {
        for (int words = 0, end = (length + 7) >>> 3; words < end; words++) {
            long difference = wordAt(first, words << 3) ^ wordAt(second, words << 3);
            if (difference != 0) {
                return (long) (words << 3) + firstByteOf(difference);
            }
        }
        return length;
    }

    /** Copies up to 16 bytes as two pieces that may overlap. It does nothing unless the ranges are valid. */
    public static boolean tryShortCopy(byte[] source, int from, byte[] target, int to, int count) {
        if ((from | to | count) < 0 || count > 16 || from > source.length - count || to > target.length - count) {
            return false;
        }
        Unsafe unsafe = Unsafe.getUnsafe();
        long start = Unsafe.ARRAY_BYTE_BASE_OFFSET + from, place = Unsafe.ARRAY_BYTE_BASE_OFFSET + to;
        if (count >= 8) {
            long head = wordAt(source, from), tail = wordAt(source, from + count - 8);
            unsafe.putLongUnaligned(target, place, head);
            unsafe.putLongUnaligned(target, place + count - 8, tail);
        } else if (count >= 4) {
            int head = unsafe.getIntUnaligned(source, start), tail = unsafe.getIntUnaligned(source, start + count - 4);
            unsafe.putIntUnaligned(target, place, head);
            unsafe.putIntUnaligned(target, place + count - 4, tail);
        } else if (count > 0) {
            byte head = source[from], middle = source[from + count / 2], tail = source[from + count - 1];
            target[to] = head;
            target[to + count / 2] = middle;
            target[to + count - 1] = tail;
        }
        return true;
    }

    public static boolean equals(byte[] first, byte[] second) {
        return first.length == second.length && mismatch(first, second, first.length) >= first.length;
    }

    public static int compareTo(byte[] first, byte[] second) {
        int common = Math.min(first.length, second.length);
        long index = mismatch(first, second, common);
        return index < common ? (first[(int) index] & 0xff) - (second[(int) index] & 0xff) : first.length - second.length;
    }

    public static int indexOfChar(byte[] bytes, int wanted, int from, int end) {
        long pattern = (wanted & 0xff) * LOW_BITS;
        int index = from;
        for (int words = from < end ? (end - from) >> 3 : 0; words > 0; words--, index += 8) {
            long difference = wordAt(bytes, index) ^ pattern;
            // The borrow may mark later bytes wrongly, but the lowest mark is at a byte that is zero.
            long zeros = (difference - LOW_BITS) & ~difference & HIGH_BITS;
            if (zeros != 0) {
                return index + firstByteOf(zeros);
            }
        }
        for (; index < end; index++) {
            if (bytes[index] == (byte) wanted) {
                return index;
            }
        }
        return -1;
    }

    public static int countPositives(byte[] bytes, int from, int length) {
        int count = 0;
        if (from >= 0 && length <= bytes.length - from) {
            for (int words = length >> 3; words > 0 && (wordAt(bytes, from + count) & HIGH_BITS) == 0; words--) {
                count += 8;
            }
        }
        while (count < length && bytes[from + count] >= 0) {
            count++;
        }
        return count;
    }

    public static int hashCodeOfUnsigned(byte[] bytes, int from, int length, int initial) {
        final int power2 = 31 * 31, power4 = power2 * power2, power8 = power4 * power4;
        int hash = initial, index = from;
        for (int words = length >> 3; words > 0; words--, index += 8) {
            // Neighbours are combined in lanes of 16 and then of 32 bits, none of which overflows.
            long word = wordAt(bytes, index);
            long pairs = (word & 0x00ff00ff00ff00ffL) * 31 + (word >>> 8 & 0x00ff00ff00ff00ffL);
            long fours = (pairs & 0x0000ffff0000ffffL) * power2 + (pairs >>> 16 & 0x0000ffff0000ffffL);
            hash = hash * power8 + ((int) fours * power4 + (int) (fours >>> 32));
        }
        for (int end = from + length; index < end; index++) {
            hash = hash * 31 + (bytes[index] & 0xff);
        }
        return hash;
    }
}
