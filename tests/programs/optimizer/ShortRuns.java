import java.math.BigInteger;
import java.util.Random;

/** Long division with every kind of borrow, and searches for one letter at every place. */
public class ShortRuns {
    public static void main(String[] args) {
        Random random = new Random(3);
        long hash = 0;
        for (int bits = 33; bits < 400; bits += 7) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            BigInteger[] divisors = {ones, ones.add(BigInteger.TWO), new BigInteger(bits, random).setBit(bits - 1)};
            for (BigInteger divisor : divisors) {
                for (BigInteger dividend : new BigInteger[] {ones.pow(3), ones.shiftLeft(96), new BigInteger(700, random)}) {
                    BigInteger[] parts = dividend.divideAndRemainder(divisor);
                    hash = hash * 31 + parts[0].hashCode() + parts[1].hashCode();
                }
            }
        }
        System.out.println(hash);
        for (int length = 0; length < 150; length++) {
            String text = "x".repeat(length) + "\u00e9y\u00e9";
            for (int from : new int[] {-1, 0, length, length + 1, length + 3, length + 9}) {
                hash = hash * 31 + text.indexOf("\u00e9", from) + text.indexOf("z", from);
            }
            hash = hash * 31 + text.replace("y", "--").hashCode() + text.indexOf("y", 0, length + 1);
        }
        System.out.println(hash);
    }
}
