package javaot.runtime;

import javaot.boot.BuildTime;
import javaot.patch.SetAtRunTime;
import jdk.internal.vm.annotation.DontInline;

/** Runs {@code finalize} methods. Only programs that make an object with one contain any of this. */
public final class Finalization implements Runnable {
    @SetAtRunTime(why = "Threads belong to the process.")
    private static volatile boolean started;

    private Finalization() {}

    /** Follows each allocation of a class whose {@code finalize} does something. */
    public static void register(Object object) {
        if (!BuildTime.isNow()) {
            if (!started) {
                start();
            }
            track(object);
        }
    }

    private static synchronized void start() {
        if (!started) {
            ThreadLifePatch.startSystemDaemon("Finalizer", new Finalization());
            started = true;
        }
    }

    @Override
    public void run() {
        while (true) {
            awaitDue();
            runDue();
        }
    }

    /** Runs the finalisers that are due, on the current thread. */
    @DontInline
    public static void runDue() {
        for (Object object; (object = takeDue()) != null; ) {
            try {
                jdk.internal.access.SharedSecrets.getJavaLangAccess().invokeFinalize(object);
            } catch (Throwable ignored) {
                // As JLS 12.6 specifies.
            }
        }
    }

    private static native void track(Object object);

    private static native Object takeDue();

    private static native void awaitDue();
}
