package java.util.zip;

import static javaot.os.Zlib.offsetOf;

import javaot.os.Zlib;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.util.zip.Inflater")
final class InflaterPatch {
    @Shadow private int inputConsumed;
    @Shadow private int outputConsumed;

    @Implement
    private static long init(boolean raw) {
        return Zlib.checkNew(Zlib.newInflater(raw));
    }

    @Implement
    private static void setDictionary(long stream, byte[] bytes, int offset, int length) {
        Zlib.useDictionary(stream, bytes, offsetOf(offset), length);
    }

    @Implement
    private static void setDictionaryBuffer(long stream, long address, int length) {
        Zlib.useDictionary(stream, null, address, length);
    }

    @Implement
    private long inflateBytesBytes(long stream, byte[] input, int from, int available, byte[] output, int to, int room)
            throws DataFormatException {
        return inflate(stream, input, offsetOf(from), available, output, offsetOf(to), room);
    }

    @Implement
    private long inflateBytesBuffer(long stream, byte[] input, int from, int available, long to, int room)
            throws DataFormatException {
        return inflate(stream, input, offsetOf(from), available, null, to, room);
    }

    @Implement
    private long inflateBufferBytes(long stream, long from, int available, byte[] output, int to, int room)
            throws DataFormatException {
        return inflate(stream, null, from, available, output, offsetOf(to), room);
    }

    @Implement
    private long inflateBufferBuffer(long stream, long from, int available, long to, int room)
            throws DataFormatException {
        return inflate(stream, null, from, available, null, to, room);
    }

    private long inflate(long stream, byte[] input, long from, int available, byte[] output, long to, int room)
            throws DataFormatException {
        int status = Zlib.process(stream, input, from, available, output, to, room, Deflater.SYNC_FLUSH);
        if (status == Zlib.DATA_ERROR) {
            inputConsumed = available - Zlib.inputLeft(stream);
            outputConsumed = room - Zlib.roomLeft(stream);
            throw new DataFormatException(Zlib.message(stream));
        }
        if (status < 0 && status != Zlib.BUFFER_ERROR) {
            throw new InternalError(Zlib.message(stream));
        }
        return Zlib.progress(stream, available, room, status, status == Zlib.NEED_DICTIONARY);
    }

    @Implement
    private static int getAdler(long stream) {
        return Zlib.adler(stream);
    }

    @Implement
    private static void reset(long stream) {
        Zlib.reset(stream);
    }

    @Implement
    private static void end(long stream) {
        Zlib.end(stream);
    }
}
