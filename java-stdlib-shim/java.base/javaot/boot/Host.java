package javaot.boot;

import javaot.os.NativeMemory;
import javaot.os.Posix;

/** What the operating system says about the running process. */
public final class Host {
    private Host() {}

    /** The name of the locale's encoding. */
    public static String encoding() {
        String name = NativeMemory.asciiAt(codeset());
        return name.isEmpty() ? "ISO8859-1" : name.equals("EUC-JP") ? "EUC-JP-LINUX" : name;
    }

    /** The language, script, country and variant of a POSIX locale; null where it has none. */
    public static String[] locale(boolean forMessages) {
        String name = NativeMemory.asciiAt(localeName(forMessages));
        String modifier = after(name, '@');
        String languageAndCountry = before(before(name, '@'), '.');
        String language = before(languageAndCountry, '_');
        return new String[] {
            language.equals("C") || language.equals("POSIX") ? "en" : language,
            "latin".equals(modifier) ? "Latn" : "cyrillic".equals(modifier) ? "Cyrl" : null,
            after(languageAndCountry, '_'),
            "nynorsk".equals(modifier) ? "NY" : "valencia".equals(modifier) ? modifier : null,
        };
    }

    public static String architecture() {
        String machine = NativeMemory.asciiAt(systemName(true));
        return machine.equals("x86_64") ? "amd64" : machine;
    }

    public static String kernelVersion() {
        return NativeMemory.asciiAt(systemName(false));
    }

    public static String workingDirectory() {
        try (NativeMemory path = new NativeMemory(Posix.PATH_MAX)) {
            if (Posix.getcwd(path.address, Posix.PATH_MAX) < 0) {
                throw new Error("Could not determine current working directory.");
            }
            return NativeMemory.textAt(path.address);
        }
    }

    /** The absolute path of the executable. */
    public static String executable() {
        return NativeMemory.textAt(executablePath());
    }

    /** An environment variable, or null. */
    public static String variable(String name) {
        try (NativeMemory key = NativeMemory.of(name)) {
            long value = getenv(key.address);
            return value == 0 ? null : NativeMemory.textAt(value);
        }
    }

    private static String before(String text, char separator) {
        int at = text.indexOf(separator);
        return at < 0 ? text : text.substring(0, at);
    }

    private static String after(String text, char separator) {
        int at = text.indexOf(separator);
        return at < 0 ? null : text.substring(at + 1);
    }

    // Each answers a C string that lasts as long as the process.
    private static native long codeset();

    private static native long localeName(boolean forMessages);

    private static native long systemName(boolean machine);

    private static native long executablePath();

    private static native long getenv(long name);
}
