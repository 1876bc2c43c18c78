package java.util.zip;

import javaot.bulk.Codes;
import javaot.bulk.Spans;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.util.zip.Adler32")
final class Adler32Patch {
    @Implement
    private static int update(int adler, int value) {
        final int modulus = 65521;
        int sum = ((adler & 0xffff) + (value & 0xff)) % modulus;
        return ((adler >>> 16) + sum) % modulus << 16 | sum;
    }

    @Implement
    private static int updateBytes(int adler, byte[] bytes, int offset, int length) {
        return Codes.adler32(adler, bytes, Spans.offset(offset, 0), length);
    }

    @Implement
    private static int updateByteBuffer(int adler, long address, int offset, int length) {
        return Codes.adler32(adler, null, address + offset, length);
    }
}
