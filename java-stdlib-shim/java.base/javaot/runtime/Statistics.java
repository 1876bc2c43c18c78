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

    public static native long processCpuNanos();

    // These take a thread's record.
    public static native long threadCpuNanos(long thread, boolean userOnly);

    public static native long allocatedBytes(long thread);

    public static native void resetWaitTimes(long thread);

    public static native long allocatedByEndedThreads();

    /** Sets whether threads time their waits as well as count them. */
    public static native void timeWaits(boolean enable);

    /** Stores the bytes used, the capacity and the limit of eden, the survivor space and the old space. */
    public static native void readSpaces(long[] sizes);

    /** Stores the largest of those sizes that one space has had. */
    public static native void readPeak(int space, boolean reset, long[] sizes);

    /** Returns 0, or a negated {@code errno}. */
    public static native int dumpHeap(byte[] path);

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
