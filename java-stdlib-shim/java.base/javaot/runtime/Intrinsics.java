package javaot.runtime;

/** Operations that the compiler puts in place of calls to these methods. A Klass is passed as its address. */
public final class Intrinsics {
    private Intrinsics() {}

    /** The address of the runtime's record for the current thread. */
    public static native long currentThread();

    public static native int klassOf(Object object);

    /** Calls the static {@code ()V} method whose code is at this address. */
    public static native void call(int code);

    /** A zeroed instance. The class is not initialised and no constructor runs. */
    public static native Object newInstance(int klass);

    /** The length must not be negative. */
    public static native Object newArray(int arrayKlass, int length);

    /** The address of one of the tables that the compiler makes, or 0 if the image lacks it. */
    public static native long table(int index);

    /** Compares without a sign. */
    public static native boolean isBelow(int x, int y);

    public static native boolean isBelow(long x, long y);

    /** These four take a divisor of 0 for 1. */
    public static native int divideUnsigned(int dividend, int divisor);

    public static native long divideUnsigned(long dividend, long divisor);

    public static native int remainderUnsigned(int dividend, int divisor);

    public static native long remainderUnsigned(long dividend, long divisor);
}
