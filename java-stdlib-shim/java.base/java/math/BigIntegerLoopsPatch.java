package java.math;

import javaot.bulk.Magnitudes;
import javaot.bulk.Pieces;
import javaot.patch.Faster;
import javaot.patch.Patches;

/** Multiplies in stubs. The callers have checked the ranges. */
@Patches("java.math.BigInteger")
final class BigIntegerLoopsPatch {
    private BigIntegerLoopsPatch() {}

    @Faster
    private static int[] implMultiplyToLen(int[] x, int xCount, int[] y, int yCount, int[] product) {
        if (!Magnitudes.suit(xCount, yCount)) {
            return implMultiplyToLen(x, xCount, y, yCount, product);
        }
        Magnitudes.multiply(x, xCount, y, yCount, product);
        return product;
    }

    @Faster
    private static int[] implSquareToLen(int[] x, int count, int[] product, int productCount) {
        return count <= 2048
                ? implMultiplyToLen(x, count, x, count, product)
                : implSquareToLen(x, count, product, productCount);
    }

    /** The JDK calls these two for up to 512 words. */
    @Faster
    private static int[] implMontgomeryMultiply(int[] x, int[] y, int[] modulus, int count, long inverse, int[] product) {
        Magnitudes.montgomery(x, y, modulus, count, inverse, product);
        return product;
    }

    @Faster
    private static int[] implMontgomerySquare(int[] x, int[] modulus, int count, long inverse, int[] product) {
        return implMontgomeryMultiply(x, x, modulus, count, inverse, product);
    }

    @Faster
    private static int implMulAdd(int[] output, int[] input, int offset, int count, int factor) {
        return count >= 8 && count <= Pieces.SIZE && output != input
                ? Magnitudes.multiplyAdd(output, output.length - offset, input, count, factor)
                : implMulAdd(output, input, offset, count, factor);
    }
}
