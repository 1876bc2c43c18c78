package java.lang;

import javaot.patch.Faster;
import javaot.patch.Patches;
import javaot.runtime.Intrinsics;
import javaot.runtime.Libm;

/** Arithmetic with exact results, for which the JDK has a branch on the sign, a division or a long detour. */
final class ArithmeticPatches {
    private ArithmeticPatches() {}

    @Patches("java.lang.Integer")
    static final class Ints {
        private Ints() {}

        @Faster
        static int compareUnsigned(int x, int y) {
            return Intrinsics.isBelow(x, y) ? -1 : x == y ? 0 : 1;
        }

        @Faster
        static int divideUnsigned(int dividend, int divisor) {
            return divisor != 0 ? Intrinsics.divideUnsigned(dividend, divisor) : divideUnsigned(dividend, divisor);
        }

        @Faster
        static int remainderUnsigned(int dividend, int divisor) {
            return divisor != 0 ? Intrinsics.remainderUnsigned(dividend, divisor) : remainderUnsigned(dividend, divisor);
        }

        @Faster
        static int compress(int bits, int mask) {
            return (int) Libm.compress(bits, mask & 0xffffffffL);
        }

        @Faster
        static int expand(int bits, int mask) {
            return (int) Libm.expand(bits, mask & 0xffffffffL);
        }
    }

    @Patches("java.lang.Long")
    static final class Longs {
        private Longs() {}

        @Faster
        static int compareUnsigned(long x, long y) {
            return Intrinsics.isBelow(x, y) ? -1 : x == y ? 0 : 1;
        }

        @Faster
        static long divideUnsigned(long dividend, long divisor) {
            return divisor != 0 ? Intrinsics.divideUnsigned(dividend, divisor) : divideUnsigned(dividend, divisor);
        }

        @Faster
        static long remainderUnsigned(long dividend, long divisor) {
            return divisor != 0 ? Intrinsics.remainderUnsigned(dividend, divisor) : remainderUnsigned(dividend, divisor);
        }

        @Faster
        static long compress(long bits, long mask) {
            return Libm.compress(bits, mask);
        }

        @Faster
        static long expand(long bits, long mask) {
            return Libm.expand(bits, mask);
        }
    }

    @Patches("java.lang.Math")
    static final class Maths {
        private Maths() {}

        @Faster
        static int floorMod(int x, int y) {
            if (y <= 0) {
                return floorMod(x, y);
            }
            int remainder = x % y;
            return remainder + (y & remainder >> 31);
        }

        @Faster
        static int floorDiv(int x, int y) {
            if (y <= 0) {
                return floorDiv(x, y);
            }
            int quotient = x / y;
            return quotient + (x - quotient * y >> 31);
        }

        @Faster
        static long floorMod(long x, long y) {
            if (y <= 0) {
                return floorMod(x, y);
            }
            long remainder = x % y;
            return remainder + (y & remainder >> 63);
        }

        @Faster
        static long floorDiv(long x, long y) {
            if (y <= 0) {
                return floorDiv(x, y);
            }
            long quotient = x / y;
            return quotient + (x - quotient * y >> 63);
        }

        @Faster
        static long multiplyExact(long x, long y) {
            long product = x * y;
            return Math.multiplyHigh(x, y) == product >> 63 ? product : multiplyExact(x, y);
        }

        /** The fraction is exact, or too far from a half for its rounding to matter. */
        @Faster
        static long round(double x) {
            double floor = Math.floor(x);
            return (long) floor + (x - floor >= 0.5 ? 1 : 0);
        }

        @Faster
        static double fma(double x, double y, double addend) {
            return Libm.fma(x, y, addend);
        }

        @Faster
        static float fma(float x, float y, float addend) {
            return Libm.fma(x, y, addend);
        }
    }
}
