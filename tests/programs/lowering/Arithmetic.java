/** Every arithmetic instruction and conversion over its edge values, with variable and with constant operands. */
public class Arithmetic {
    static int[] ints = {0, 1, -1, 2, -2, 7, 31, 32, 33, 63, 64, 127, 128, 255, -129, 65535, 65536, 123456789,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    static long[] longs = {0, 1, -1, 2, -7, 63, 64, 1L << 31, -(1L << 31), 1L << 32, (1L << 53) + 1,
        0x0123456789ABCDEFL, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    static double[] doubles = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 300.7, 70000.2, 3e9, -3e9, 1e19, -1e19,
        1e300, Double.MIN_VALUE, Float.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY};

    static long digest;

    static void mix(long... values) {
        for (long value : values) digest = Long.rotateLeft(digest, 5) * 31 + value;
    }

    static void mixReals(double... values) {
        for (double value : values) mix(Double.doubleToLongBits(value));
    }

    static void mixTruths(boolean... values) {
        for (boolean value : values) mix(value ? 1 : 0);
    }

    static void report(String what) {
        System.out.println(what + " " + digest);
        digest = 0;
    }

    static void onInts(int a) {
        mix(-a, ~a, (byte) a, (char) a, (short) a, Math.abs(a), Integer.bitCount(a), Integer.reverseBytes(a));
        mix(Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a), Short.reverseBytes((short) a));
        mix(a / -1, a % -1, a / 2, a % 2, a / 7, a % 7, a / -8, a % -8, a / Integer.MIN_VALUE, a * 9, a << 33, a >>> -1);
        mixReals((float) a, a);
        for (int b : ints) {
            mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, Integer.rotateLeft(a, b));
            mix(Math.min(a, b), Math.max(a, b), Integer.compare(a, b), Integer.compareUnsigned(a, b));
            mixTruths(a == b, a != b, a < b, a <= b, a > b, a >= b);
            try {
                mix(a / b, a % b);
            } catch (ArithmeticException e) {
                mix(e.getMessage().hashCode());
            }
        }
        report("int " + a);
    }

    static void onLongs(long a) {
        mix(-a, (int) a, (byte) a, Math.abs(a), Long.bitCount(a), Long.reverseBytes(a));
        mix(Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a));
        mix(a / -1, a % -1, a / 4, a % 4, a / 1000000007, a % 1000000007, a / Long.MIN_VALUE, a << 65, a >> -1);
        mixReals((float) a, a);
        for (long b : longs) {
            mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, Long.rotateRight(a, (int) b));
            mix(Math.min(a, b), Math.max(a, b), Math.multiplyHigh(a, b), Math.unsignedMultiplyHigh(a, b));
            mixTruths(a == b, a != b, a < b, a <= b, a > b, a >= b);
            try {
                mix(a / b, a % b);
            } catch (ArithmeticException e) {
                mix(e.getMessage().hashCode());
            }
        }
        report("long " + a);
    }

    static void onDoubles(double a) {
        mix((int) a, (long) a, (byte) a, (char) a, (short) a, Math.round(a));
        mixReals(-a, (float) a, Math.abs(a), Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a));
        for (double b : doubles) {
            mixReals(a + b, a - b, a * b, a / b, a % b, Math.min(a, b), Math.max(a, b), a < b ? a : b);
            mixTruths(a == b, a != b, a < b, a <= b, a > b, a >= b, !(a < b), !(a >= b));
        }
        report("double " + a);
    }

    static void onFloats(float a) {
        mix((int) a, (long) a, (byte) a, Math.round(a), Float.floatToIntBits(a));
        mixReals(-a, Math.abs(a), Float.intBitsToFloat(Float.floatToRawIntBits(a)));
        for (double wide : doubles) {
            float b = (float) wide;
            mixReals(a + b, a - b, a * b, a / b, a % b, Math.min(a, b), Math.max(a, b));
            mixTruths(a == b, a != b, a < b, a <= b, a > b, a >= b, !(a > b), !(a <= b));
        }
        report("float " + a);
    }

    public static void main(String[] args) {
        for (int a : ints) onInts(a);
        for (long a : longs) onLongs(a);
        for (double a : doubles) onDoubles(a);
        for (double a : doubles) onFloats((float) a);
    }
}
