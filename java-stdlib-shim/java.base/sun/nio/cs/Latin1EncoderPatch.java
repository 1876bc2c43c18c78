package sun.nio.cs;

import javaot.bulk.Texts;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** Encodes whole vectors at a time. */
@Patches("sun.nio.cs.ISO_8859_1$Encoder")
final class Latin1EncoderPatch {
    private Latin1EncoderPatch() {}

    @Faster
    private static int implEncodeISOArray(char[] source, int from, byte[] target, int to, int count) {
        int done = Texts.narrow(source, source.length, from, target, to, count, 0xff);
        return done >= 0 ? done : implEncodeISOArray(source, from, target, to, count);
    }
}
