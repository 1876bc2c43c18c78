package sun.management;

import java.util.ArrayList;
import java.util.List;
import javaot.os.NativeText;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import javaot.reflect.ClassTable;
import javaot.runtime.Statistics;
import javaot.runtime.Vm;

@Patches("sun.management.VMManagementImpl")
final class VmManagementPatch {
    @Shadow private static boolean currentThreadCpuTimeSupport;
    @Shadow private static boolean otherThreadCpuTimeSupport;
    @Shadow private static boolean threadContentionMonitoringSupport;
    @Shadow private static boolean objectMonitorUsageSupport;
    @Shadow private static boolean synchronizerUsageSupport;
    @Shadow private static boolean threadAllocatedMemorySupport;

    @SetAtRunTime(why = "It belongs to the process.")
    private static long startedAt;

    private VmManagementPatch() {}

    /** The version of HotSpot's management interface that JDK 25 has. */
    @Implement
    private static String getVersion0() {
        return "4.0";
    }

    /** Compilation time and diagnostic commands stay unsupported, and the beans say so. */
    @Implement
    private static void initOptionalSupportFields() {
        currentThreadCpuTimeSupport = otherThreadCpuTimeSupport = threadAllocatedMemorySupport = true;
        threadContentionMonitoringSupport = objectMonitorUsageSupport = synchronizerUsageSupport = true;
    }

    // These three are asked once, for the settings that the thread bean starts with.
    @Implement
    boolean isThreadCpuTimeEnabled() {
        return true;
    }

    @Implement
    boolean isThreadAllocatedMemoryEnabled() {
        return true;
    }

    @Implement
    boolean isThreadContentionMonitoringEnabled() {
        return false;
    }

    @Implement
    long getTotalClassCount() {
        return ClassTable.classCount();
    }

    @Implement
    long getUnloadedClassCount() {
        return 0;
    }

    /** No class is ever loaded, so there is nothing to be verbose about. */
    @Implement
    boolean getVerboseClass() {
        return false;
    }

    @Implement
    boolean getVerboseGC() {
        return List.of(getVmArguments0()).contains("-Xlog:gc");
    }

    @Implement
    private int getProcessId() {
        return (int) ProcessHandle.current().pid();
    }

    @Implement
    String[] getVmArguments0() {
        List<String> options = new ArrayList<>();
        for (byte[] option; (option = Vm.option(options.size())) != null; ) {
            options.add(NativeText.decode(option));
        }
        return options.toArray(new String[0]);
    }

    @Implement
    synchronized long getStartupTime() {
        return startedAt = startedAt != 0 ? startedAt : System.currentTimeMillis() - Statistics.uptimeMillis();
    }

    @Implement
    private long getUptime0() {
        return Statistics.uptimeMillis();
    }

    @Implement
    int getAvailableProcessors() {
        return Runtime.getRuntime().availableProcessors();
    }

    @Implement
    long getTotalCompileTime() {
        return 0;
    }

    @Implement
    long getTotalThreadCount() {
        return ThreadLifePatch.started;
    }

    @Implement
    int getPeakThreadCount() {
        return ThreadLifePatch.peak;
    }

    @Implement
    int getLiveThreadCount() {
        return ThreadLifePatch.liveThreads(false).length;
    }

    @Implement
    int getDaemonThreadCount() {
        int count = 0;
        for (Thread thread : ThreadLifePatch.liveThreads(false)) {
            count += thread.isDaemon() ? 1 : 0;
        }
        return count;
    }
}
