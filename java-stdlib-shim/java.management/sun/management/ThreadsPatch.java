package sun.management;

import java.lang.management.ManagementFactoryPatch;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.runtime.InspectedThread;
import javaot.runtime.Statistics;
import jdk.internal.vm.annotation.Hidden;

/** The platform threads: their stacks, locks and deadlocks, and what they have used. The id 0 is the current one's. */
@Patches("sun.management.ThreadImpl")
final class ThreadsPatch {
    /** The value of a statistic that is not kept, or whose thread is not alive. */
    private static final long UNKNOWN = -1;
    /** The bit of a {@code ThreadInfo}'s state for a thread in native code. */
    private static final int IN_NATIVE = 0x400000;

    @SetAtRunTime(why = "The program sets it.")
    private static volatile boolean timesWaits;

    @SetAtRunTime(why = "It belongs to the process.")
    private static long mostAllocated;

    private ThreadsPatch() {}

    @Implement
    private static Thread[] getThreads() {
        return ThreadLifePatch.liveThreads(false);
    }

    @Implement
    private static void getThreadInfo1(long[] ids, int maxDepth, ThreadInfo[] result) {
        System.arraycopy(describeAll(ids, false, false, maxDepth), 0, result, 0, ids.length);
    }

    @Implement
    private static ThreadInfo[] dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int maxDepth) {
        return describeAll(ids, monitors, synchronizers, maxDepth);
    }

    @Hidden
    private static ThreadInfo[] describeAll(long[] ids, boolean monitors, boolean synchronizers, int maxDepth) {
        InspectedThread[] threads = InspectedThread.take(ids, synchronizers);
        ThreadInfo[] infos = new ThreadInfo[threads.length];
        Map<Long, ThreadInfo> byId = new HashMap<>();
        for (int i = 0; i < threads.length; i++) {
            Thread thread = threads[i].thread;
            infos[i] = thread.isVirtual() || !thread.isAlive() ? null : describe(threads[i], monitors, maxDepth);
            byId.put(thread.threadId(), infos[i]);
        }
        if (ids != null) {
            infos = new ThreadInfo[ids.length];
            Arrays.setAll(infos, i -> byId.get(ids[i]));
        }
        return infos;
    }

    private static ThreadInfo describe(InspectedThread found, boolean withMonitors, int maxDepth) {
        StackTraceElement[] stack = StackTraceElementPatch.decodeInFull(maxDepth == 0 ? new int[1] : found.trace);
        stack = maxDepth < 0 || maxDepth >= stack.length ? stack : Arrays.copyOf(stack, maxDepth);
        int shown = 0;
        while (withMonitors && shown < found.depths.length && found.depths[shown] < stack.length) {
            shown++;
        }
        int state = found.status | (found.isInNative ? IN_NATIVE : 0);
        return (ThreadInfo) (Object) new ManagementFactoryPatch.Info(found.thread, state, found.awaited, found.owner,
                found.blockedCount, millis(found.blockedNanos), found.waitedCount, millis(found.waitedNanos), stack,
                Arrays.copyOf(found.monitors, shown), found.depths, found.synchronizers);
    }

    private static long millis(long waitedNanos) {
        return timesWaits ? TimeUnit.NANOSECONDS.toMillis(waitedNanos) : UNKNOWN;
    }

    @Implement
    private static Thread[] findMonitorDeadlockedThreads0() {
        return deadlocked(true);
    }

    @Implement
    private static Thread[] findDeadlockedThreads0() {
        return deadlocked(false);
    }

    private static Thread[] deadlocked(boolean onlyMonitors) {
        List<Thread> threads = new ArrayList<>();
        for (InspectedThread found : InspectedThread.take(null, false)) {
            boolean counts = onlyMonitors
                    ? found.deadlock == InspectedThread.DEADLOCK_OF_MONITORS
                    : found.deadlock != InspectedThread.NO_DEADLOCK;
            if (counts && !found.thread.isVirtual()) {
                threads.add(found.thread);
            }
        }
        return threads.toArray(new Thread[0]);
    }

    /** Asks the runtime about each thread's record. */
    private static long[] measure(long[] ids, long[] result, LongUnaryOperator question) {
        Map<Long, Thread> byId = new HashMap<>();
        for (Thread thread : ids.length == 1 && ids[0] == 0 ? new Thread[0] : getThreads()) {
            byId.put(thread.threadId(), thread);
        }
        Arrays.setAll(result, i -> measure(ids[i] == 0 ? Thread.currentThread() : byId.get(ids[i]), question));
        return result;
    }

    private static long measure(Thread thread, LongUnaryOperator question) {
        ThreadLifePatch life = (ThreadLifePatch) (Object) thread;
        long record = life == null ? 0 : life.eetop;
        long answer = record == 0 ? UNKNOWN : question.applyAsLong(record);
        // If the thread has ended meanwhile, the record may be another's by now.
        return record == 0 || life.eetop == 0 ? UNKNOWN : answer;
    }

    private static long measure(long id, LongUnaryOperator question) {
        return measure(new long[] {id}, new long[1], question)[0];
    }

    @Implement
    private static long getThreadTotalCpuTime0(long id) {
        return measure(id, record -> Statistics.threadCpuNanos(record, false));
    }

    @Implement
    private static void getThreadTotalCpuTime1(long[] ids, long[] result) {
        measure(ids, result, record -> Statistics.threadCpuNanos(record, false));
    }

    @Implement
    private static long getThreadUserCpuTime0(long id) {
        return measure(id, record -> Statistics.threadCpuNanos(record, true));
    }

    @Implement
    private static void getThreadUserCpuTime1(long[] ids, long[] result) {
        measure(ids, result, record -> Statistics.threadCpuNanos(record, true));
    }

    @Implement
    private static long getThreadAllocatedMemory0(long id) {
        return measure(id, Statistics::allocatedBytes);
    }

    @Implement
    private static void getThreadAllocatedMemory1(long[] ids, long[] result) {
        measure(ids, result, Statistics::allocatedBytes);
    }

    /** A thread that is just ending is in neither part of the sum, which must not fall because of that. */
    @Implement
    private static synchronized long getTotalThreadAllocatedMemory() {
        long total = Statistics.allocatedByEndedThreads();
        for (Thread thread : ThreadLifePatch.liveThreads(true)) {
            total += Math.max(measure(thread, Statistics::allocatedBytes), 0);
        }
        return mostAllocated = Math.max(mostAllocated, total);
    }

    /** Keeping this costs nothing, so it is only the bean that stops answering. */
    @Implement
    private static void setThreadCpuTimeEnabled0(boolean enable) {}

    /** Likewise. */
    @Implement
    private static void setThreadAllocatedMemoryEnabled0(boolean enable) {}

    @Implement
    private static void setThreadContentionMonitoringEnabled0(boolean enable) {
        Statistics.timeWaits(timesWaits = enable);
    }

    /** The bean asks this only for all threads at once. */
    @Implement
    private static void resetContentionTimes0(long id) {
        for (Thread thread : getThreads()) {
            long record = ((ThreadLifePatch) (Object) thread).eetop;
            if (record != 0) {
                Statistics.resetWaitTimes(record);
            }
        }
    }

    @Implement
    private static void resetPeakThreadCount0() {
        ThreadLifePatch.resetPeak();
    }
}
