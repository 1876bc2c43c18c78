package javaot.library;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import sun.nio.cs.UTF_8;

/** The files inside the executable. The compiler's {@code analysis/library/files.rs} lists their names. */
public final class EmbeddedFiles {
    /** Below this path, the files can also be opened as any other. */
    public static final String MOUNT_POINT = "/proc/self/exe/";

    private EmbeddedFiles() {}

    public static boolean exists(String name) {
        return length(name.getBytes(UTF_8.INSTANCE)) >= 0;
    }

    /** Null if there is no such file, as for {@link #open} and {@link #readText}. */
    public static byte[] read(String name) {
        byte[] key = name.getBytes(UTF_8.INSTANCE);
        int length = length(key);
        if (length < 0) {
            return null;
        }
        byte[] contents = new byte[length];
        if (!copy(key, contents)) {
            throw new OutOfMemoryError("no memory to inflate " + name);
        }
        return contents;
    }

    public static InputStream open(String name) {
        byte[] contents = read(name);
        return contents == null ? null : new ByteArrayInputStream(contents);
    }

    public static String readText(String name) {
        byte[] contents = read(name);
        return contents == null ? null : new String(contents, UTF_8.INSTANCE);
    }

    private static native int length(byte[] name);
    private static native boolean copy(byte[] name, byte[] contents);
}
