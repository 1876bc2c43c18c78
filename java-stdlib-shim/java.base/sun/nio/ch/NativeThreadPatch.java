package sun.nio.ch;

import java.io.IOException;
import javaot.os.Errno;
import javaot.os.Polling;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.NativeThread")
final class NativeThreadPatch {
    /** The signal's handler is installed when the first one is sent. */
    @Implement
    private static void init() {}

    @Implement
    private static boolean supportPendingSignals0() {
        return false;
    }

    @Implement
    private static long current0() {
        return Polling.currentThread();
    }

    @Implement
    private static void signal0(long thread) throws IOException {
        Errno.check(Polling.wake(thread));
    }
}
