package java.util.zip;

import javaot.bulk.Codes;
import javaot.bulk.Spans;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** The callers have checked the ranges. */
@Patches("java.util.zip.CRC32C")
final class CRC32CPatch {
    private CRC32CPatch() {}

    @Faster
    private static int updateBytes(int crc, byte[] bytes, int from, int end) {
        return Codes.crc32c(crc, bytes, Spans.offset(from, 0), end - from);
    }

    @Faster
    private static int updateDirectByteBuffer(int crc, long address, int from, int end) {
        return Codes.crc32c(crc, null, address + from, end - from);
    }
}
