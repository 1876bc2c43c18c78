package javaot.os;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import javaot.patch.SetAtRunTime;
import jdk.internal.util.StaticProperty;

/** The encoding of file names, arguments and the environment, which the locale of the running process decides. */
public final class NativeText {
    @SetAtRunTime(why = "It comes from the locale.")
    private static Charset charset;

    private NativeText() {}

    public static Charset charset() {
        Charset known = charset;
        if (known == null) {
            charset = known = switch (StaticProperty.jnuEncoding()) {
                case "ANSI_X3.4-1968", "US-ASCII" -> StandardCharsets.US_ASCII;
                case "ISO-8859-1" -> StandardCharsets.ISO_8859_1;
                default -> StandardCharsets.UTF_8;
            };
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
