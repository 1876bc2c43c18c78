package javaot.runtime;

/** The runtime's threads. A {@code long} that names one is the address of its record, which is always safe to use. */
public final class Threads {
    private Threads() {}

    /** Starts an OS thread that runs {@link Entry#thread}, or returns 0. A size of 0 or less means the default. */
    public static native long spawn(Thread thread, long stackSize);

    /** Makes this what {@code Thread.currentThread()} returns. */
    public static native void bind(Thread thread);

    public static native boolean isBound();

    /** In the bits of {@code VM.toThreadState}. */
    public static native int status(long thread);

    /** Names the current thread for tools such as {@code top}. */
    public static native void setName(byte[] name);

    /** A negative time means no limit. */
    public static native void park(long nanoseconds);

    public static native void unpark(long thread);

    public static native void sleep(long nanoseconds);

    /** Ends the thread's present or next sleep, wait or park. Its interrupt status must be set first. */
    public static native void interrupt(long thread);

    /** Undoes {@link #interrupt} for the current thread. Its interrupt status must be read afterwards. */
    public static native void forgetInterrupt();
}
