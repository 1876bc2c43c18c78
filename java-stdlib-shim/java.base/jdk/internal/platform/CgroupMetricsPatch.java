package jdk.internal.platform;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Statistics;

@Patches("jdk.internal.platform.CgroupMetrics")
final class CgroupMetricsPatch {
    private CgroupMetricsPatch() {}

    @Implement
    private static boolean isUseContainerSupport() {
        return true;
    }

    @Implement
    private static long getTotalMemorySize0() {
        return Statistics.kernelBytes("/proc/meminfo", "MemTotal");
    }

    @Implement
    private static long getTotalSwapSize0() {
        return Statistics.kernelBytes("/proc/meminfo", "SwapTotal");
    }
}
