package javaot.runtime;

import java.lang.ref.ReferencePatch;
import javaot.boot.Startup;
import javaot.os.NativeText;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;

/** Where the runtime enters Java. No exception gets out of these methods. */
public final class Entry {
    private Entry() {}

    /** Runs the program, and ends the process. */
    @Hidden
    public static void main() {
        int status = 1;
        try {
            Throws.prepare();
            ReferencePatch.prepare();
            ThreadLifePatch thread = ThreadLifePatch.attachMain();
            try {
                Startup.run();
                callMain(arguments());
                status = 0;
            } catch (Throwable uncaught) {
                thread.report(uncaught);
            }
            thread.finish();
            ThreadLifePatch.outliveOthers();
            ShutdownPatch.runHooksForExit();
        } finally {
            ShutdownPatch.halt(status);
        }
    }

    private static String[] arguments() {
        String[] arguments = new String[Vm.argumentCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = NativeText.decode(Vm.argument(i));
        }
        return arguments;
    }

    /** Initialises the main class and calls its main method. The compiler supplies the body. */
    @Hidden
    private static native void callMain(String[] arguments);

    /** Runs a started thread. One without a {@code Thread} is the collector's call for a reference handler. */
    @Hidden
    public static void thread() {
        try {
            if (Threads.isBound()) {
                runCurrent();
            } else {
                ReferencePatch.runHandler();
            }
        } catch (Throwable unreportable) {
            // Only a lack of memory or stack brings one here, and then there is none to report it with.
        }
    }

    @Hidden
    @DontInline
    private static void runCurrent() {
        ((ThreadLifePatch) (Object) Thread.currentThread()).live();
    }
}
