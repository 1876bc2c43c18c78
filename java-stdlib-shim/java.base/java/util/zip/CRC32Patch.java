package java.util.zip;

import javaot.os.Zlib;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.util.zip.CRC32")
final class CRC32Patch {
    @Implement
    private static int update(int crc, int value) {
        return updateBytes0(crc, new byte[] {(byte) value}, 0, 1);
    }

    @Implement
    private static int updateBytes0(int crc, byte[] bytes, int offset, int length) {
        return Zlib.crc32(crc, bytes, Zlib.offsetOf(offset), length);
    }

    @Implement
    private static int updateByteBuffer0(int crc, long address, int offset, int length) {
        return Zlib.crc32(crc, null, address + offset, length);
    }
}
