package javaot.bulk;

import jdk.internal.misc.Unsafe;

/**
 * The intrinsic tier of the loops over bytes: for short runs, eight bytes at a time in the compiled code beat the call
 * of a stub. Callers check the ranges.
 */
public final class Words {
    /** From so many bytes on, the stubs are faster. */
    private static final int LONG_RUN = 64;
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    public static boolean suit(int size) {
        return Tiers.hasIntrinsics() && size < LONG_RUN;
    }

    private static long wordAt(Object base, long offset) {
        return Unsafe.getUnsafe().getLongUnaligned(base, offset);
    }

    private static long wordAt(byte[] bytes, int index) {
        return wordAt((Object) bytes, Spans.offset(index, 0));
    }

    private static int firstByteOf(long bits) {
        return Long.numberOfTrailingZeros(bits) >>> 3;
    }

    /**
     * The first index at which the arrays differ, which is {@code length} or more if they do not before that. Arrays are
     * padded to whole words, so the last may be read.
     */
    public static int mismatch(byte[] first, byte[] second, int length) {
        for (int index = 0; index < length; index += 8) {
            long difference = wordAt(first, index) ^ wordAt(second, index);
            if (difference != 0) {
                return index + firstByteOf(difference);
            }
        }
        return length;
    }

    /** How many leading bytes are the same, of at least eight. */
    public static int equalPrefix(Object left, long from, Object right, long to, int size) {
        for (int index = 0; index < size; index += 8) {
            int at = Math.min(index, size - 8);
            long difference = wordAt(left, from + at) ^ wordAt(right, to + at);
            if (difference != 0) {
                return at + firstByteOf(difference);
            }
        }
        return size;
    }

    /** Moves up to 16 bytes as two pieces that may overlap. */
    public static void move(Object source, long from, Object target, long to, int size) {
        Unsafe unsafe = Unsafe.getUnsafe();
        if (size >= 8) {
            long head = wordAt(source, from), tail = wordAt(source, from + size - 8);
            unsafe.putLongUnaligned(target, to, head);
            unsafe.putLongUnaligned(target, to + size - 8, tail);
        } else if (size >= 4) {
            int head = unsafe.getIntUnaligned(source, from), tail = unsafe.getIntUnaligned(source, from + size - 4);
            unsafe.putIntUnaligned(target, to, head);
            unsafe.putIntUnaligned(target, to + size - 4, tail);
        } else if (size >= 2) {
            short head = unsafe.getShortUnaligned(source, from);
            byte tail = unsafe.getByte(source, from + size - 1);
            unsafe.putShortUnaligned(target, to, head);
            // A `char` must not be torn, and so is not written again by halves.
            if (size == 3) {
                unsafe.putByte(target, to + 2, tail);
            }
        } else if (size == 1) {
            unsafe.putByte(target, to, unsafe.getByte(source, from));
        }
    }

    /** How many bytes come before the wanted one. */
    public static int skipTo(byte[] bytes, int from, int count, int wanted) {
        long pattern = (wanted & 0xff) * LOW_BITS;
        int skipped = 0;
        for (; skipped < count - 7; skipped += 8) {
            long difference = wordAt(bytes, from + skipped) ^ pattern;
            // The borrow may mark later bytes wrongly, but the lowest mark is at a byte that is zero.
            long zeros = (difference - LOW_BITS) & ~difference & HIGH_BITS;
            if (zeros != 0) {
                return skipped + firstByteOf(zeros);
            }
        }
        while (skipped < count && bytes[from + skipped] != (byte) wanted) {
            skipped++;
        }
        return skipped;
    }

    public static int hash(byte[] bytes, int from, int length, int initial) {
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
