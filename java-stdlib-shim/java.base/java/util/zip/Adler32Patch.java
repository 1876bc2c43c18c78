package java.util.zip;

import javaot.os.Zlib;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.util.zip.Adler32")
final class Adler32Patch {
    @Implement
    private static int update(int adler, int value) {
        return updateBytes(adler, new byte[] {(byte) value}, 0, 1);
    }

    @Implement
    private static int updateBytes(int adler, byte[] bytes, int offset, int length) {
        return Zlib.adler32(adler, bytes, Zlib.offsetOf(offset), length);
    }

    @Implement
    private static int updateByteBuffer(int adler, long address, int offset, int length) {
        return Zlib.adler32(adler, null, address + offset, length);
    }
}
