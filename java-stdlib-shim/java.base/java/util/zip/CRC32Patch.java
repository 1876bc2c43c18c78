package java.util.zip;

import javaot.bulk.Codes;
import javaot.bulk.Spans;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.util.zip.CRC32")
final class CRC32Patch {
    @Implement
    private static int update(int crc, int value) {
        return Codes.crc32OfByte(crc, value);
    }

    @Implement
    private static int updateBytes0(int crc, byte[] bytes, int offset, int length) {
        return Codes.crc32(crc, bytes, Spans.offset(offset, 0), length);
    }

    @Implement
    private static int updateByteBuffer0(int crc, long address, int offset, int length) {
        return Codes.crc32(crc, null, address + offset, length);
    }
}
