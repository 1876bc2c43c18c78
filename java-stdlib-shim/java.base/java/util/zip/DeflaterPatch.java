package java.util.zip;

import static javaot.os.Zlib.offsetOf;

import javaot.os.Zlib;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.util.zip.Deflater")
final class DeflaterPatch {
    @Implement
    private static long init(int level, int strategy, boolean raw) {
        return Zlib.checkNew(Zlib.newDeflater(level, strategy, raw));
    }

    @Implement
    private long deflateBytesBytes(
            long stream, byte[] input, int from, int available, byte[] output, int to, int room, int flush,
            int change) {
        return deflate(stream, input, offsetOf(from), available, output, offsetOf(to), room, flush, change);
    }

    @Implement
    private long deflateBytesBuffer(
            long stream, byte[] input, int from, int available, long to, int room, int flush, int change) {
        return deflate(stream, input, offsetOf(from), available, null, to, room, flush, change);
    }

    @Implement
    private long deflateBufferBytes(
            long stream, long from, int available, byte[] output, int to, int room, int flush, int change) {
        return deflate(stream, null, from, available, output, offsetOf(to), room, flush, change);
    }

    @Implement
    private long deflateBufferBuffer(long stream, long from, int available, long to, int room, int flush, int change) {
        return deflate(stream, null, from, available, null, to, room, flush, change);
    }

    /** {@code change} is 0, or a set bit 0 below two bits of new strategy and the new level. */
    private static long deflate(
            long stream, byte[] input, long from, int available, byte[] output, long to, int room, int flush,
            int change) {
        int status = change == 0
                ? Zlib.process(stream, input, from, available, output, to, room, flush)
                : Zlib.configure(stream, input, from, available, output, to, room, change >> 3, change >> 1 & 3);
        if (status < 0 && status != Zlib.BUFFER_ERROR) {
            throw new InternalError(Zlib.message(stream));
        }
        return Zlib.progress(stream, available, room, status, change != 0 && status == Zlib.BUFFER_ERROR);
    }

    @Implement
    private static void setDictionary(long stream, byte[] dictionary, int offset, int length) {
        Zlib.useDictionary(stream, dictionary, offsetOf(offset), length);
    }

    @Implement
    private static void setDictionaryBuffer(long stream, long dictionary, int length) {
        Zlib.useDictionary(stream, null, dictionary, length);
    }

    @Implement
    private static void reset(long stream) {
        Zlib.reset(stream);
    }

    @Implement
    private static void end(long stream) {
        Zlib.end(stream);
    }

    @Implement
    private static int getAdler(long stream) {
        return Zlib.adler(stream);
    }
}
