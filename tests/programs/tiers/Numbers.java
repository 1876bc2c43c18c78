import java.math.BigInteger;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import support.Tally;

/** Exact arithmetic bit for bit; the other functions of Math by their special cases and their distance from StrictMath. */
public class Numbers {
    static final double[] DOUBLES = {
        0, -0.0, 1, -1, 0.5, -0.5, 0.49999999999999994, -0.5000000000000001, 2, 3, -3, 2.5, -2.5, 27, 1000, 1e22, 1e-300,
        710, -746, 4503599627370497.0, 9.3e18, -9.3e18, Double.MIN_VALUE, -Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
    };
    static final long[] LONGS = {
        0, 1, -1, 2, 7, -7, 1000003, 3037000500L, Integer.MAX_VALUE, Integer.MIN_VALUE, 0x123456789abcdef0L, Long.MAX_VALUE,
        Long.MIN_VALUE,
    };
    static final double AT_BUILD_TIME = mixture(0.7312);

    static double mixture(double x) {
        double sum = 0;
        for (int i = 1; i < 300; i++) {
            double y = x * i;
            for (double term : new double[] {
                Math.sin(y), Math.cos(y), Math.tan(y), Math.exp(y), Math.log(y), Math.log10(y), Math.cbrt(y),
                Math.tanh(1 / y), Math.pow(y, x),
            }) {
                sum = (sum * 31 + (Double.doubleToLongBits(term) & 0xff)) % 1000003;
            }
        }
        return sum;
    }

    /** Each of the two may be an ulp off, but special results and exact ones are the same. */
    static void compare(String name, double found, double strict, double x, double y) {
        boolean isSpecial = !Double.isFinite(strict) || strict == Math.rint(strict) && Math.abs(strict) < 1e9;
        if (isSpecial ? Double.compare(found, strict) != 0 : !(Math.abs(found - strict) <= 2 * Math.ulp(strict))) {
            System.out.println(name + "(" + x + ", " + y + ") is " + found + ", not " + strict);
        }
    }

    static void compare(String name, DoubleUnaryOperator function, DoubleUnaryOperator strict) {
        compare(name, (x, _) -> function.applyAsDouble(x), (x, _) -> strict.applyAsDouble(x));
    }

    static void compare(String name, DoubleBinaryOperator function, DoubleBinaryOperator strict) {
        for (double x : DOUBLES) {
            for (double y : DOUBLES) compare(name, function.applyAsDouble(x, y), strict.applyAsDouble(x, y), x, y);
        }
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            double x = Math.scalb(random.nextGaussian(), random.nextInt(-6, 3)), y = random.nextGaussian();
            compare(name, function.applyAsDouble(x, y), strict.applyAsDouble(x, y), x, y);
        }
    }

    static void elementary(double zero) {
        compare("sin", Math::sin, StrictMath::sin);
        compare("cos", Math::cos, StrictMath::cos);
        compare("tan", Math::tan, StrictMath::tan);
        compare("exp", Math::exp, StrictMath::exp);
        compare("log", Math::log, StrictMath::log);
        compare("log10", Math::log10, StrictMath::log10);
        compare("cbrt", Math::cbrt, StrictMath::cbrt);
        compare("tanh", Math::tanh, StrictMath::tanh);
        compare("pow", Math::pow, StrictMath::pow);
        System.out.println("interpreted as at run time: " + (AT_BUILD_TIME == mixture(0.7312 + zero)));
        System.out.println("folded as at run time: " + (Math.tan(1.23) == Math.tan(1.23 + zero))
                + (Math.pow(1.7, 3.3) == Math.pow(1.7 + zero, 3.3)) + (Math.fma(0.1, 10, -1) == Math.fma(0.1, 10 + zero, -1))
                + (Math.fma(0.1f, 10, -1) == Math.fma(0.1f, 10 + (float) zero, -1)));
        System.out.println(Long.divideUnsigned(-7, 3) + " " + Integer.remainderUnsigned(-7, -9) + " " + Math.copySign(2f, -0f));
    }

    static void exact() {
        for (double x : DOUBLES) {
            Tally.add(Math.round(x));
            for (double result : new double[] {Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.signum(x)}) {
                Tally.add(Double.doubleToLongBits(result));
            }
            for (double y : DOUBLES) {
                Tally.add(Double.doubleToLongBits(StrictMath.copySign(x, y)));
                Tally.add(Double.doubleToLongBits(Math.fma(x, y, -x * y)));
                Tally.add(Float.floatToIntBits(Math.fma((float) x, (float) y, 0.1f)));
            }
        }
        Tally.print("floating");
        for (long x : LONGS) {
            for (long y : LONGS) {
                int i = (int) x, j = (int) y;
                long[] results = {
                    Long.compareUnsigned(x, y), Integer.compareUnsigned(i, j), Long.compress(x, y), Long.expand(x, y),
                    Integer.compress(i, j), Integer.expand(i, j), Long.rotateRight(x, j), Long.numberOfLeadingZeros(x),
                    j == 0 ? 0 : Long.divideUnsigned(x, y), j == 0 ? 0 : Long.remainderUnsigned(x, y),
                    j == 0 ? 0 : Integer.divideUnsigned(i, j), j == 0 ? 0 : Integer.remainderUnsigned(i, j),
                    y == 0 ? 0 : Math.floorMod(x, y), y == 0 ? 0 : Math.floorDiv(x, y),
                    j == 0 ? 0 : Math.floorMod(i, j), j == 0 ? 0 : Math.floorDiv(i, j),
                };
                for (long result : results) Tally.add(result);
                try {
                    Tally.add(Math.multiplyExact(x, y));
                } catch (ArithmeticException e) {
                    Tally.add(e.getMessage());
                }
            }
        }
        Tally.print("integers");
        Tally.printFailure(() -> Long.divideUnsigned(1, LONGS[0]));
        Tally.printFailure(() -> Math.floorMod(1, (int) LONGS[0]));
        Tally.printFailure(() -> Math.multiplyExact(Long.MIN_VALUE, LONGS[2]));
    }

    static void bigIntegers() {
        Random random = new Random(2);
        for (int bits = 90; bits < 3000; bits += 29 + bits / 9) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits & -32).subtract(BigInteger.ONE);
            for (BigInteger x : new BigInteger[] {new BigInteger(bits, random), ones}) {
                BigInteger y = new BigInteger(random.nextInt(64, 3000), random), modulus = x.setBit(0);
                Tally.add(x.multiply(y).toByteArray());
                Tally.add(x.multiply(ones).toByteArray());
                Tally.add(x.pow(2).toByteArray());
                Tally.add(y.modPow(BigInteger.valueOf(0x10ff3), modulus).toByteArray());
                Tally.add(modulus.subtract(BigInteger.TWO).modPow(BigInteger.valueOf(65537), modulus).toByteArray());
            }
        }
        Tally.add(BigInteger.TEN.modPow(BigInteger.valueOf(99991), new BigInteger(16500, random).setBit(0)).toByteArray());
        Tally.print("big integers");
    }

    public static void main(String[] args) {
        elementary(args.length);
        exact();
        bigIntegers();
    }
}
