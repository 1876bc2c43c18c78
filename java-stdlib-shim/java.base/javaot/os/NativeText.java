package javaot.os;

import java.nio.charset.Charset;
import javaot.boot.Encodings;
import javaot.patch.SetAtRunTime;

/** The encoding of file names, arguments and the environment, which the locale of the running process decides. */
public final class NativeText {
    @SetAtRunTime(why = "It comes from the locale.")
    private static Charset charset;

    private NativeText() {}

    public static Charset charset() {
        Charset known = charset;
        if (known == null) {
            charset = known = Encodings.platform();
        }
        return known;
    }

    public static byte[] encode(String text) {
        return text.getBytes(charset());
    }

    public static String decode(byte[] bytes) {
        return new String(bytes, charset());
    }
}
