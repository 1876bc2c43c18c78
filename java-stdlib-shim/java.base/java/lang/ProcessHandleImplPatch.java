package java.lang;

import javaot.os.Directories;
import javaot.os.Errno;
import javaot.os.ProcessStatus;
import javaot.os.Processes;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.lang.ProcessHandleImpl")
final class ProcessHandleImplPatch {
    private static final int NOT_OUR_CHILD = -2;

    @Implement
    private static void initNative() {}

    @Implement
    private static long getCurrentPid0() {
        return Processes.getpid();
    }

    @Implement
    private static int waitForProcessExit0(long pid, boolean reap) {
        int value = Processes.await((int) pid, reap);
        return value == -Errno.ECHILD ? NOT_OUR_CHILD : Math.max(value, -1);
    }

    /** The start time, which tells a process from a later one with the same id, or -1. */
    @Implement
    private static long isAlive0(long pid) {
        ProcessStatus status = ProcessStatus.of(pid);
        return status == null ? -1 : status.startMillis;
    }

    @Implement
    private static long parent0(long pid, long startTime) {
        ProcessStatus status = ProcessStatus.of(pid);
        return status != null && (startTime == 0 || startTime == status.startMillis) ? status.parent : -1;
    }

    @Implement
    private static boolean destroy0(long pid, long startTime, boolean forcibly) {
        return (startTime == 0 || startTime == isAlive0(pid))
                && Processes.kill((int) pid, forcibly ? Processes.SIGKILL : Processes.SIGTERM) == 0;
    }

    /** Counts the children of {@code parent}, or all processes for 0, and describes as many as fit. */
    @Implement
    private static int getProcessPids0(long parent, long[] pids, long[] parents, long[] startTimes) {
        String[] names = Directories.list("/proc");
        if (names == null) {
            throw new RuntimeException("Unable to open /proc");
        }
        int count = 0;
        for (String name : names) {
            long pid = Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : 0;
            ProcessStatus status = pid == 0 ? null : ProcessStatus.of(pid);
            if (status == null || (parent != 0 && status.parent != parent)) {
                continue;
            }
            if (count < pids.length) {
                pids[count] = pid;
                if (parents != null) {
                    parents[count] = status.parent;
                }
                if (startTimes != null) {
                    startTimes[count] = status.startMillis;
                }
            }
            count++;
        }
        return count;
    }
}
