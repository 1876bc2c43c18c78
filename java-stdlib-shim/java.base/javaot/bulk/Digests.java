package javaot.bulk;

/** The compression functions of message digests. Each takes the state, and the offset and number of its blocks. */
public final class Digests {
    private Digests() {}

    public static native void md5(int[] state, byte[] bytes, long from, int blocks);

    public static native void sha1(int[] state, byte[] bytes, long from, int blocks);

    public static native void sha256(int[] state, byte[] bytes, long from, int blocks);

    public static native void sha512(long[] state, byte[] bytes, long from, int blocks);

    public static native void keccak(long[] state);
}
