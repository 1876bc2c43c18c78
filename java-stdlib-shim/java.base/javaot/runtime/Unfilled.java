package javaot.runtime;

import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** The compiler need not zero the arrays that this class makes, so callers must write every element at once. */
public final class Unfilled {
    private Unfilled() {}

    @Hidden
    @ForceInline
    public static byte[] bytes(int length) {
        return new byte[length];
    }

    @Hidden
    @ForceInline
    public static char[] chars(int length) {
        return new char[length];
    }

    @Hidden
    @ForceInline
    public static int[] ints(int length) {
        return new int[length];
    }

    @Hidden
    @ForceInline
    public static long[] longs(int length) {
        return new long[length];
    }

    @Hidden
    @ForceInline
    public static double[] doubles(int length) {
        return new double[length];
    }
}
