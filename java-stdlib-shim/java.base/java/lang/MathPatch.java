package java.lang;

import javaot.bulk.Tiers;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.runtime.Libm;

/** The results depend on the tier, so the interpreter and reflection must get the same one as compiled calls. */
@Patches("java.lang.Math")
final class MathPatch {
    private static final String FASTER = "The stub is faster than StrictMath, and closer to HotSpot's.";

    private MathPatch() {}

    @Replace(why = FASTER)
    static double sin(double x) {
        return Tiers.hasStubs() ? Libm.sin(x) : StrictMath.sin(x);
    }

    @Replace(why = FASTER)
    static double cos(double x) {
        return Tiers.hasStubs() ? Libm.cos(x) : StrictMath.cos(x);
    }

    @Replace(why = FASTER)
    static double tan(double x) {
        return Tiers.hasStubs() ? Libm.tan(x) : StrictMath.tan(x);
    }

    @Replace(why = FASTER)
    static double exp(double x) {
        return Tiers.hasStubs() ? Libm.exp(x) : StrictMath.exp(x);
    }

    @Replace(why = FASTER)
    static double log(double x) {
        return Tiers.hasStubs() ? Libm.log(x) : StrictMath.log(x);
    }

    @Replace(why = FASTER)
    static double log10(double x) {
        return Tiers.hasStubs() ? Libm.log10(x) : StrictMath.log10(x);
    }

    @Replace(why = FASTER)
    static double cbrt(double x) {
        return Tiers.hasStubs() ? Libm.cbrt(x) : StrictMath.cbrt(x);
    }

    @Replace(why = FASTER)
    static double tanh(double x) {
        return Tiers.hasStubs() ? Libm.tanh(x) : StrictMath.tanh(x);
    }

    @Replace(why = FASTER)
    static double pow(double base, double exponent) {
        if (!Tiers.hasStubs()) {
            return StrictMath.pow(base, exponent);
        }
        return exponent == 2 ? base * base : Libm.pow(base, exponent);
    }
}
