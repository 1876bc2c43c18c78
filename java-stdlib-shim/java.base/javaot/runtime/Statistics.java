package javaot.runtime;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What the management beans report about the process. */
public final class Statistics {
    private Statistics() {}

    /** How many young or full collections there have been. */
    public static native long collections(boolean full);

    public static native long collectionMillis(boolean full);

    public static native long uptimeMillis();

    /** The CPU time of the process, or of the current thread. */
    public static native long cpuNanos(boolean wholeProcess);

    /** The bytes of a line such as {@code MemTotal: 1024 kB} in one of the kernel's files, or -1. */
    public static long kernelBytes(String file, String key) {
        try (FileInputStream in = new FileInputStream(file)) {
            String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            int start = text.indexOf(key + ":");
            return start < 0 ? -1 : 1024 * Long.parseLong(text.substring(start + key.length() + 1, text.indexOf("kB", start)).trim());
        } catch (IOException unreadable) {
            return -1;
        }
    }
}
