package javaot.runtime;

import jdk.internal.vm.annotation.Hidden;

/** Waiting on monitors and notifying them. Compiled code enters and leaves them through the runtime's stubs. */
public final class Monitors {
    private Monitors() {}

    /** The object must not be null. */
    public static native boolean isHeld(Object object);

    /** Returns whether a notification ended the wait. The monitor must be held; a negative time means no limit. */
    public static native boolean await(Object object, long nanoseconds);

    /** Notifies up to so many threads, or returns false if the monitor is not held. */
    public static native boolean wake(Object object, int count);

    /** May return early, like any wait, but leaves the thread's interrupt status alone. */
    @Hidden
    public static void awaitUninterruptibly(Object object) {
        Threads.forgetInterrupt();
        await(object, -1);
    }
}
