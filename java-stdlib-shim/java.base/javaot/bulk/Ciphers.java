package javaot.bulk;

/** The stubs for AES and GHASH. */
public final class Ciphers {
    public static final int BLOCK = 16;
    /** The modes. The chained ones are CBC, and take the last block of cipher text; the last takes its counter. */
    public static final int ENCRYPT = 0, DECRYPT = 1, CHAINED_ENCRYPT = 2, CHAINED_DECRYPT = 3, COUNTER = 4;

    private Ciphers() {}

    /** Takes a multiple of the block's size. It does nothing, and says so, if a range is bad or the CPU lacks AES. */
    public static boolean tryAes(
            int mode, int[] keys, byte[] chain, byte[] input, int from, byte[] output, int to, int size) {
        if (keys == null || !Spans.fits(from, size, input.length) || !Spans.fits(to, size, output.length) || !hasAes()) {
            return false;
        }
        for (int left = size; left > 0; left -= Pieces.SIZE) {
            long done = Spans.offset(size - left, 0);
            aesPiece(mode, keys, chain, input, done + from, output, done + to, Math.min(left, Pieces.SIZE) / BLOCK);
            if (left > Pieces.SIZE) {
                Pieces.poll();
            }
        }
        return true;
    }

    /** The caller has checked the range. */
    public static void ghash(long[] state, long[] key, byte[] bytes, int from, int blocks) {
        Pieces.scan(blocks * BLOCK, (start, size) -> {
            ghashPiece(state, key, bytes, Spans.offset(from + start, 0), size / BLOCK);
            return size;
        });
    }

    private static native boolean hasAes();

    private static native void aesPiece(
            int mode, int[] keys, byte[] chain, byte[] input, long from, byte[] output, long to, int blocks);

    private static native void ghashPiece(long[] state, long[] key, byte[] bytes, long from, int blocks);
}
