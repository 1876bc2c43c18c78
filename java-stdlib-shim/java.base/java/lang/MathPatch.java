package java.lang;

import javaot.boot.BuildTime;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.runtime.Libm;

/** {@code Math} may be off by an ulp, so it can be quicker than {@code StrictMath}. The build has only the latter. */
@Patches("java.lang.Math")
final class MathPatch {
    private static final String FASTER = "The C library is faster.";

    private MathPatch() {}

    @Replace(why = FASTER)
    static double sin(double x) {
        return BuildTime.isNow() ? StrictMath.sin(x) : Libm.sin(x);
    }

    @Replace(why = FASTER)
    static double cos(double x) {
        return BuildTime.isNow() ? StrictMath.cos(x) : Libm.cos(x);
    }

    @Replace(why = FASTER)
    static double tan(double x) {
        return BuildTime.isNow() ? StrictMath.tan(x) : Libm.tan(x);
    }

    @Replace(why = FASTER)
    static double exp(double x) {
        return BuildTime.isNow() ? StrictMath.exp(x) : Libm.exp(x);
    }

    @Replace(why = FASTER)
    static double log(double x) {
        return BuildTime.isNow() ? StrictMath.log(x) : Libm.log(x);
    }

    @Replace(why = FASTER)
    static double pow(double base, double exponent) {
        if (exponent == 2) {
            return base * base;
        }
        return BuildTime.isNow() ? StrictMath.pow(base, exponent) : Libm.pow(base, exponent);
    }
}
