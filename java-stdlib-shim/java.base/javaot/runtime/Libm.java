package javaot.runtime;

/** The C library's elementary functions. */
public final class Libm {
    private Libm() {}

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double exp(double x);

    public static native double log(double x);

    public static native double pow(double base, double exponent);
}
