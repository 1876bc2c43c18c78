package sun.management;

import java.lang.management.ManagementFactoryPatch;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.runtime.Statistics;

/** Threads with their states and stacks. Monitors and their owners are not reported, nor are counts of contention. */
@Patches("sun.management.ThreadImpl")
final class ThreadsPatch {
    /** The value of a statistic that is not kept. */
    private static final long UNKNOWN = -1;

    @SetAtRunTime(why = "The program sets it.")
    static volatile boolean isCpuTimeOff;

    private ThreadsPatch() {}

    @Implement
    private static Thread[] getThreads() {
        return ThreadLifePatch.liveThreads(false);
    }

    @Implement
    private static void getThreadInfo1(long[] ids, int maxDepth, ThreadInfo[] result) {
        for (Thread thread : getThreads()) {
            for (int i = 0; i < ids.length; i++) {
                result[i] = ids[i] == thread.threadId() ? describe(thread, maxDepth) : result[i];
            }
        }
    }

    @Implement
    private static ThreadInfo[] dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int maxDepth) {
        long[] wanted = ids != null ? ids : Arrays.stream(getThreads()).mapToLong(Thread::threadId).toArray();
        ThreadInfo[] result = new ThreadInfo[wanted.length];
        getThreadInfo1(wanted, maxDepth, result);
        return result;
    }

    private static ThreadInfo describe(Thread thread, int maxDepth) {
        StackTraceElement[] stack = maxDepth == 0 ? new StackTraceElement[0] : thread.getStackTrace();
        stack = maxDepth < 0 || maxDepth >= stack.length ? stack : Arrays.copyOf(stack, maxDepth);
        int status = switch (thread.getState()) {
            case NEW -> 0;
            case TERMINATED -> 0x2;
            case RUNNABLE -> 0x4;
            case WAITING -> 0x10;
            case TIMED_WAITING -> 0x20;
            case BLOCKED -> 0x400;
        };
        Object blocker = LockSupport.getBlocker(thread);
        return (ThreadInfo) (Object) new ManagementFactoryPatch.Info(thread, status, blocker, null, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, stack);
    }

    /** Only the current thread's time is supported, for which the id is 0. */
    @Implement
    private static long getThreadTotalCpuTime0(long id) {
        return Statistics.cpuNanos(false);
    }

    @Implement
    private static void setThreadCpuTimeEnabled0(boolean enable) {
        isCpuTimeOff = !enable;
    }

    @Implement
    private static void resetPeakThreadCount0() {
        ThreadLifePatch.resetPeak();
    }
}
