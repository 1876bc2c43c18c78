package java.util;

import javaot.bulk.Codes;
import javaot.bulk.Spans;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** Leaves long runs to stubs. */
final class Base64Patches {
    /** In groups of three bytes. */
    static final int LONG_RUN = 12;

    private Base64Patches() {}

    @Patches("java.util.Base64$Encoder")
    static final class Encoder {
        private Encoder() {}

        @Faster
        private void encodeBlock(byte[] source, int from, int end, byte[] target, int to, boolean isUrl) {
            int groups = (end - from) / 3;
            if (groups >= LONG_RUN && source != target && Spans.fits(to, 4 * groups, target.length)) {
                Codes.encode(source, from, target, to, groups, isUrl);
            } else {
                encodeBlock(source, from, end, target, to, isUrl);
            }
        }
    }

    @Patches("java.util.Base64$Decoder")
    static final class Decoder {
        private Decoder() {}

        /** Gives how many bytes it has written. The last group, which may have padding, and MIME's lines are the JDK's. */
        @Faster
        private int decodeBlock(byte[] source, int from, int end, byte[] target, int to, boolean isUrl, boolean isMime) {
            int groups = (end - from) / 4 - 1, done = 0;
            if (groups >= LONG_RUN && !isMime && source != target && Spans.fits(to, 3 * groups, target.length)) {
                done = Codes.decode(source, from, target, to, groups, isUrl);
            }
            return 3 * done + decodeBlock(source, from + 4 * done, end, target, to + 3 * done, isUrl, isMime);
        }
    }
}
