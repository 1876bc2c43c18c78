package java.lang;

import java.util.Objects;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import javaot.runtime.Frames;
import javaot.runtime.Monitors;
import javaot.runtime.Threads;

/** What a running thread asks of the VM: sleep, interrupts, stack traces and the cache of scoped values. */
@Patches("java.lang.Thread")
final class ThreadPatch {
    private Object[] scopedValues;

    @Shadow private volatile long eetop;

    private ThreadPatch() {}

    @Implement
    private static void sleepNanos0(long nanoseconds) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = nanoseconds; ; ) {
            Threads.forgetInterrupt();
            if (Thread.interrupted()) {
                throw new InterruptedException("sleep interrupted");
            }
            if (left <= 0) {
                break;
            }
            Threads.sleep(left);
            left = nanoseconds - (System.nanoTime() - start);
        }
        if (nanoseconds == 0) {
            Thread.yield();
        }
    }

    @Implement
    private void interrupt0() {
        long record = eetop;
        if (record != 0) {
            Threads.interrupt(record);
        }
    }

    /** Only Windows has such an event. */
    @Implement
    private static void clearInterruptEvent() {}

    @Implement
    static boolean holdsLock(Object object) {
        return Monitors.isHeld(Objects.requireNonNull(object));
    }

    @Implement
    static Object[] scopedValueCache() {
        return ((ThreadPatch) (Object) Thread.currentThread()).scopedValues;
    }

    @Implement
    static void setScopedValueCache(Object[] cache) {
        ((ThreadPatch) (Object) Thread.currentThread()).scopedValues = cache;
    }

    /** HotSpot drops a thread's bindings on a stack overflow and finds them again here. This runtime keeps them. */
    @Implement
    static Object findScopedValueBindings() {
        return Thread.scopedValueBindings();
    }

    @Replace(why = "The elements come complete, with their format.")
    StackTraceElement[] asyncGetStackTrace() {
        int[] trace = Frames.captureOf((Thread) (Object) this, eetop);
        return trace == null ? null : StackTraceElementPatch.decode(trace);
    }

    @Implement
    private static StackTraceElement[][] dumpThreads(Thread[] threads) {
        StackTraceElement[][] traces = new StackTraceElement[threads.length][];
        for (int i = 0; i < threads.length; i++) {
            traces[i] = threads[i].asyncGetStackTrace();
        }
        return traces;
    }
}
