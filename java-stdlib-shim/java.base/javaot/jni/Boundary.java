package javaot.jni;

/** The runtime's side of JNI. A list is the address of a C {@code va_list}. */
final class Boundary {
    private Boundary() {}

    /** Calls C. Each argument is two words: whether it is floating-point, and its bits. */
    static native long call(long function, long[] arguments, boolean givesFloat);

    /** A C function that makes an upcall with this number. */
    static native long upcallStub(int number);

    /** The latest call from C on this thread. Its result goes to this address. */
    static native long upcall();

    static native int number(long upcall);

    /** A list of all the arguments. */
    static native long arguments(long upcall);

    static native long next(long list, boolean isFloat);

    static native void lock(Object object);

    static native boolean unlock(Object object);

    static native long openLibrary(long path);

    static native long libraryError();

    static native long findSymbol(long library, long name);
}
