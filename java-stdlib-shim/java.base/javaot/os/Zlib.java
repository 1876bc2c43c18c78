package javaot.os;

import jdk.internal.misc.Unsafe;

/**
 * Compression. As with {@code Unsafe}, memory is an array and an offset, or null and an address. No
 * collection can happen during a call, so arrays are used where they lie.
 */
public final class Zlib {
    public static final int OK = 0;
    public static final int STREAM_END = 1;
    public static final int NEED_DICTIONARY = 2;
    public static final int DATA_ERROR = -3;
    public static final int MEMORY_ERROR = -4;
    /** No progress was possible; not a fault. */
    public static final int BUFFER_ERROR = -5;

    private Zlib() {}

    /** Both return a stream, or a negative status. */
    public static native long newInflater(boolean raw);
    public static native long newDeflater(int level, int strategy, boolean raw);

    /** Inflates or deflates, and returns the status. */
    public static native int process(
            long stream, byte[] input, long from, int available, byte[] output, long to, int room, int flush);
    /** Changes a deflater's settings, after compressing what it holds with the old ones. */
    public static native int configure(
            long stream, byte[] input, long from, int available, byte[] output, long to, int room,
            int level, int strategy);

    /** The input and the room that the last call left. */
    public static native int inputLeft(long stream);
    public static native int roomLeft(long stream);

    public static native int adler(long stream);
    public static native void reset(long stream);
    public static native void end(long stream);

    public static long offsetOf(int index) {
        return Unsafe.ARRAY_BYTE_BASE_OFFSET + index;
    }

    public static long checkNew(long stream) {
        if (stream == MEMORY_ERROR) {
            throw new OutOfMemoryError();
        }
        if (stream < 0) {
            throw new IllegalArgumentException();
        }
        return stream;
    }

    public static void useDictionary(long stream, byte[] bytes, long from, int length) {
        if (setDictionary(stream, bytes, from, length) != OK) {
            throw new IllegalArgumentException(message(stream));
        }
    }

    /** The last call's counts and two flags, packed as {@code Inflater} and {@code Deflater} take them. */
    public static long progress(long stream, int available, int room, int status, boolean topFlag) {
        long read = available - inputLeft(stream);
        long written = room - roomLeft(stream);
        return read | written << 31 | (status == STREAM_END ? 1L << 62 : 0) | (topFlag ? 1L << 63 : 0);
    }

    /** What was wrong with the data, or null. */
    public static String message(long stream) {
        long text = lastError(stream);
        return text == 0 ? null : NativeMemory.asciiAt(text);
    }

    private static native int setDictionary(long stream, byte[] bytes, long from, int length);
    private static native long lastError(long stream);
}
