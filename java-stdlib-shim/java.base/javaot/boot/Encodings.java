package javaot.boot;

import java.nio.charset.Charset;
import javaot.os.NativeText;

/** The charsets that start-up needs. A look-up through {@code Charset.forName} would keep every one of the JDK's. */
public final class Encodings {
    private Encodings() {}

    /** Of file names, arguments and the environment. */
    public static Charset platform() {
        return named(Host.encoding());
    }

    /** Of {@code stdout} or {@code stderr}. */
    public static Charset ofStream(String property, String olderProperty) {
        String name = Options.property(property, Options.property(olderProperty, null));
        return name == null ? NativeText.charset() : named(name);
    }

    public static Charset ofFiles() {
        String name = Options.property("file.encoding", "UTF-8");
        return name.equals("COMPAT") ? NativeText.charset() : named(name);
    }

    /** As in the JDK, an unknown name means UTF-8. */
    private static Charset named(String name) {
        switch (canonical(name)) {
            case "UTF8":
                return sun.nio.cs.UTF_8.INSTANCE;
            case "ANSIX3.41968", "USASCII", "ASCII", "646":
                return sun.nio.cs.US_ASCII.INSTANCE;
            case "ISO88591", "88591", "LATIN1":
                return sun.nio.cs.ISO_8859_1.INSTANCE;
            default:
                Charset other = IconvCharset.open(name);
                return other != null ? other : sun.nio.cs.UTF_8.INSTANCE;
        }
    }

    /** In upper case, and without separators. */
    private static String canonical(String name) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            if (letter != '-' && letter != '_') {
                letters.append(letter >= 'a' && letter <= 'z' ? (char) (letter - 'a' + 'A') : letter);
            }
        }
        return letters.toString();
    }
}
