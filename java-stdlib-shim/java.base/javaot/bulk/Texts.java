package javaot.bulk;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;

/** What the two codings of strings share. A letter has {@code 1 << shift} bytes. */
public final class Texts {
    /** With fewer places to try, the JDK's loops are as fast. */
    public static final int LONG_SEARCH = 8;

    private Texts() {}

    /** The first byte at which the arrays differ, which is {@code size} or more if they do not before that. */
    public static int mismatch(byte[] first, byte[] second, int size) {
        return Words.suit(size) ? Words.mismatch(first, second, size) : longMismatch(first, second, size);
    }

    @DontInline
    private static int longMismatch(byte[] first, byte[] second, int size) {
        return Spans.equalPrefix(first, Spans.offset(0, 0), second, Spans.offset(0, 0), size, 0);
    }

    /** Whether {@link #indexOf} takes these, and is worth it. */
    public static boolean canSearch(byte[] text, int end, byte[] wanted, int count, int from, int shift) {
        return from >= 0 && count > 0 && count <= wanted.length >> shift && end <= text.length >> shift
                && (long) end - count - from >= LONG_SEARCH;
    }

    /** Compares in full only where the first and the last letter match. */
    public static int indexOf(byte[] text, int end, byte[] wanted, int count, int from, int shift) {
        int first = letter(wanted, 0, shift), last = letter(wanted, count - 1, shift), limit = end - count + 1;
        for (int at = from; ; at++) {
            at += Spans.skipToPair(text, Spans.offset(at, shift), limit - at, count - 1, first, last, shift);
            if (at == limit) {
                return -1;
            }
            if (Spans.equalPrefix(text, Spans.offset(at, shift), wanted, Spans.offset(0, 0), count, shift) == count) {
                return at;
            }
        }
    }

    private static int letter(byte[] text, int index, int shift) {
        return shift == 0 ? text[index] & 0xff : Unsafe.getUnsafe().getChar(text, Spans.offset(index, 1));
    }

    /** As {@link Spans#narrow}, from an array with room for {@code length} chars. Gives -1 for a bad range. */
    public static int narrow(Object source, int length, int from, byte[] target, int to, int count, int greatest) {
        return Spans.fits(from, count, length) && Spans.fits(to, count, target.length)
                ? Spans.narrow(source, Spans.offset(from, 1), target, Spans.offset(to, 0), count, greatest)
                : -1;
    }

    /** As {@link Spans#widen}, to an array with room for {@code length} chars. Answers whether the ranges were good. */
    public static boolean widen(byte[] source, int from, Object target, int length, int to, int count) {
        if (!Spans.fits(from, count, source.length) || !Spans.fits(to, count, length)) {
            return false;
        }
        Spans.widen(source, Spans.offset(from, 0), target, Spans.offset(to, 1), count);
        return true;
    }
}
