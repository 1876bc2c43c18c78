package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.runtime.Libm;

/** {@code Math} may be off by an ulp, so it can be quicker than {@code StrictMath}. */
@Patches("java.lang.Math")
final class MathPatch {
    private static final String FASTER = "The C library is faster.";

    private MathPatch() {}

    @Replace(why = FASTER)
    static double sin(double x) {
        return Libm.sin(x);
    }

    @Replace(why = FASTER)
    static double cos(double x) {
        return Libm.cos(x);
    }

    @Replace(why = FASTER)
    static double tan(double x) {
        return Libm.tan(x);
    }

    @Replace(why = FASTER)
    static double exp(double x) {
        return Libm.exp(x);
    }

    @Replace(why = FASTER)
    static double log(double x) {
        return Libm.log(x);
    }

    @Replace(why = FASTER)
    static double pow(double base, double exponent) {
        if (exponent == 2) {
            return base * base;
        }
        return Libm.pow(base, exponent);
    }
}
