package javaot.runtime;

/** The stubs for arithmetic. In the intrinsic tier those on floating-point numbers are operations of the compiler. */
public final class Libm {
    private Libm() {}

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double exp(double x);

    public static native double log(double x);

    public static native double log10(double x);

    public static native double cbrt(double x);

    public static native double tanh(double x);

    public static native double pow(double base, double exponent);

    public static native double fma(double x, double y, double addend);

    public static native float fma(float x, float y, float addend);

    public static native long compress(long bits, long mask);

    public static native long expand(long bits, long mask);
}
