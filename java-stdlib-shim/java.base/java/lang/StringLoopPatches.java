package java.lang;

import javaot.bulk.Pieces;
import javaot.bulk.Spans;
import javaot.bulk.Texts;
import javaot.bulk.Words;
import javaot.patch.Faster;
import javaot.patch.Patches;
import javaot.runtime.Copies;

/** The loops that compare, search and recode strings. */
final class StringLoopPatches {
    private StringLoopPatches() {}

    @Patches("java.lang.StringLatin1")
    static final class Latin1 {
        private Latin1() {}

        @Faster
        static boolean equals(byte[] first, byte[] second) {
            return first.length == second.length && Texts.mismatch(first, second, first.length) >= first.length;
        }

        @Faster
        static int compareTo(byte[] first, byte[] second) {
            int common = Math.min(first.length, second.length), index = Texts.mismatch(first, second, common);
            return index < common ? (first[index] & 0xff) - (second[index] & 0xff) : first.length - second.length;
        }

        /** As under HotSpot, the callers have checked the range. */
        @Faster
        private static int indexOfChar(byte[] text, int wanted, int from, int end) {
            if (from >= end) {
                return -1;
            }
            int count = end - from;
            int skipped = Words.suit(count)
                    ? Words.skipTo(text, from, count, wanted)
                    : Spans.skipTo(text, Spans.offset(from, 0), count, wanted);
            return skipped < count ? from + skipped : -1;
        }

        @Faster
        static int indexOf(byte[] text, int end, byte[] wanted, int count, int from) {
            if (count == 1 && from >= 0 && end <= text.length) {
                return indexOfChar(text, wanted[0] & 0xff, from, end);
            }
            return Texts.canSearch(text, end, wanted, count, from, 0)
                    ? Texts.indexOf(text, end, wanted, count, from, 0)
                    : indexOf(text, end, wanted, count, from);
        }

        @Faster
        static void inflate(byte[] source, int from, char[] target, int to, int count) {
            if (!Texts.widen(source, from, target, target.length, to, count)) {
                inflate(source, from, target, to, count);
            }
        }
    }

    @Patches("java.lang.StringUTF16")
    static final class Utf16 {
        private Utf16() {}

        @Faster
        private static int compareValues(byte[] first, byte[] second, int firstCount, int secondCount) {
            int common = Math.min(firstCount, secondCount), index = Texts.mismatch(first, second, common << 1) >> 1;
            return index < common
                    ? StringUTF16.getChar(first, index) - StringUTF16.getChar(second, index)
                    : firstCount - secondCount;
        }

        @Faster
        private static int indexOfChar(byte[] text, int wanted, int from, int end) {
            if (wanted != (char) wanted || from < 0 || end > text.length >> 1 || (long) end - from < Texts.LONG_SEARCH) {
                return indexOfChar(text, wanted, from, end);
            }
            int at = from + Spans.skipToPair(text, Spans.offset(from, 1), end - from, 0, wanted, wanted, 1);
            return at < end ? at : -1;
        }

        @Faster
        private static int indexOfUnsafe(byte[] text, int end, byte[] wanted, int count, int from) {
            return Texts.canSearch(text, end, wanted, count, from, 1)
                    ? Texts.indexOf(text, end, wanted, count, from, 1)
                    : indexOfUnsafe(text, end, wanted, count, from);
        }

        @Faster
        static int indexOfLatin1Unsafe(byte[] text, int end, byte[] wanted, int count, int from) {
            // Widening what is wanted pays only in a long text.
            return count > 0 && ((long) end - from) / count >= 4 * Texts.LONG_SEARCH
                    ? indexOfUnsafe(text, end, StringLatin1.inflate(wanted, 0, count), count, from)
                    : indexOfLatin1Unsafe(text, end, wanted, count, from);
        }

        @Faster
        static void inflate(byte[] source, int from, byte[] target, int to, int count) {
            if (!Texts.widen(source, from, target, target.length >> 1, to, count)) {
                inflate(source, from, target, to, count);
            }
        }

        @Faster
        static int compress(char[] source, int from, byte[] target, int to, int count) {
            int done = Texts.narrow(source, source.length, from, target, to, count, 0xff);
            return done >= 0 ? done : compress(source, from, target, to, count);
        }

        @Faster
        static int compress(byte[] source, int from, byte[] target, int to, int count) {
            int done = Texts.narrow(source, source.length >> 1, from, target, to, count, 0xff);
            return done >= 0 ? done : compress(source, from, target, to, count);
        }

        @Faster
        static void getChars(byte[] source, int from, int end, char[] target, int to) {
            if (!Copies.tryMove(source, source.length >> 1, from, target, target.length, to, end - from, 1)) {
                getChars(source, from, end, target, to);
            }
        }

        @Faster
        static byte[] toBytes(char[] source, int from, int count) {
            if (count > Pieces.SIZE || !Spans.fits(from, count, source.length)) {
                return toBytes(source, from, count);
            }
            byte[] bytes = new byte[count << 1];
            Copies.tryMove(source, source.length, from, bytes, count, 0, count, 1);
            return bytes;
        }
    }

    @Patches("java.lang.StringCoding")
    static final class Coding {
        private Coding() {}

        @Faster
        static int countPositives(byte[] bytes, int from, int count) {
            return Spans.fits(from, count, bytes.length)
                    ? Spans.positivePrefix(bytes, Spans.offset(from, 0), count)
                    : countPositives(bytes, from, count);
        }

        @Faster
        static int implEncodeISOArray(byte[] source, int from, byte[] target, int to, int count) {
            int done = Texts.narrow(source, source.length >> 1, from, target, to, count, 0xff);
            return done >= 0 ? done : implEncodeISOArray(source, from, target, to, count);
        }

        @Faster
        static int implEncodeAsciiArray(char[] source, int from, byte[] target, int to, int count) {
            int done = Texts.narrow(source, source.length, from, target, to, count, 0x7f);
            return done >= 0 ? done : implEncodeAsciiArray(source, from, target, to, count);
        }
    }
}
