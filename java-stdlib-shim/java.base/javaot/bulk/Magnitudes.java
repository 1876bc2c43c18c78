package javaot.bulk;

/** The stubs for {@code BigInteger}, on the leading words of arrays that have the most significant first. */
public final class Magnitudes {
    private Magnitudes() {}

    /** Whether a product has enough words to pay for the call, and too few to delay a safepoint. */
    public static boolean suit(int xCount, int yCount) {
        long products = (long) xCount * yCount;
        return Math.min(xCount, yCount) >= 3 && products >= 25 && products <= 16 * Pieces.SIZE;
    }

    public static native void multiply(int[] x, int xCount, int[] y, int yCount, int[] product);

    public static native void montgomery(int[] x, int[] y, int[] modulus, int count, long inverse, int[] product);

    public static native int multiplyAdd(int[] output, int end, int[] input, int count, int factor);
}
