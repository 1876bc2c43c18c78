package jdk.internal.misc;

import javaot.os.NativeText;
import javaot.patch.Implement;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import javaot.runtime.Vm;

@Patches("jdk.internal.misc.Signal")
final class SignalPatch {
    @SetAtRunTime(why = "Threads belong to the process.")
    private static boolean dispatching;

    private SignalPatch() {}

    @Shadow
    static native void dispatch(int number);

    @Original("handle")
    private static native Signal.Handler install(Signal signal, Signal.Handler handler);

    @Replace(why = "The JDK's own handlers are installed late, but must be there for a program to replace.")
    static Signal.Handler handle(Signal signal, Signal.Handler handler) {
        ShutdownPatch.handleTerminationSignals();
        synchronized (Signal.class) {
            return install(signal, handler);
        }
    }

    @Implement
    private static int findSignal0(String name) {
        return Vm.signalNumber(NativeText.encode(name));
    }

    @Implement
    private static long handle0(int number, long handler) {
        if (!dispatching) {
            ThreadLifePatch.startSystemDaemon("Signal Dispatcher", new SignalDispatcher());
            dispatching = true;
        }
        return Vm.handleSignal(number, handler);
    }
}
