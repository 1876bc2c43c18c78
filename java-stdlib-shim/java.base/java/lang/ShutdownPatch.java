package java.lang;

import javaot.patch.Implement;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import jdk.internal.misc.Signal;

@Patches("java.lang.Shutdown")
public final class ShutdownPatch {
    @SetAtRunTime(why = "Hooks belong to the process.")
    private static volatile boolean hasHooks;

    private ShutdownPatch() {}

    @Shadow
    public static native void halt(int status);

    @Original("add")
    private static native void addHook(int slot, boolean duringShutdown, Runnable hook);

    @Replace(why = "Signals need a thread, which is not worth starting until there is a hook to run.")
    static void add(int slot, boolean duringShutdown, Runnable hook) {
        hasHooks = true;
        handleTerminationSignals();
        addHook(slot, duringShutdown, hook);
    }

    /** Makes SIGHUP, SIGINT and SIGTERM shut the program down, unless that has been done. */
    public static void handleTerminationSignals() {
        synchronized (Signal.class) {
            Terminator.setup();
        }
    }

    public static void runHooksForExit() {
        if (hasHooks) {
            Shutdown.shutdown();
        }
    }

    /** HotSpot flushes its flight recorder here. */
    @Implement
    static void beforeHalt() {}

    @Replace(why = "A debug message would bring the logging framework into every program that can exit.")
    private static void logRuntimeExit(int status) {}
}
