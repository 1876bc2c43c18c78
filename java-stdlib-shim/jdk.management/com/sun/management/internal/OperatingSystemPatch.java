package com.sun.management.internal;

import java.io.File;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.runtime.Statistics;

@Patches("com.sun.management.internal.OperatingSystemImpl")
final class OperatingSystemPatch {
    private static final String MEMORY = "/proc/meminfo";
    /** What the bean's specification gives for a load that is not available. */
    private static final double UNAVAILABLE = -1;

    private OperatingSystemPatch() {}

    @Implement
    private static void initialize0() {}

    @Implement
    private long getCommittedVirtualMemorySize0() {
        return Statistics.kernelBytes("/proc/self/status", "VmSize");
    }

    @Implement
    private long getFreeMemorySize0() {
        return Statistics.kernelBytes(MEMORY, "MemFree");
    }

    @Implement
    private long getTotalMemorySize0() {
        return Statistics.kernelBytes(MEMORY, "MemTotal");
    }

    @Implement
    private long getFreeSwapSpaceSize0() {
        return Statistics.kernelBytes(MEMORY, "SwapFree");
    }

    @Implement
    private long getTotalSwapSpaceSize0() {
        return Statistics.kernelBytes(MEMORY, "SwapTotal");
    }

    @Implement
    private long getMaxFileDescriptorCount0() {
        return Posix.descriptorLimit();
    }

    /** One of them is the listing's own. */
    @Implement
    private long getOpenFileDescriptorCount0() {
        String[] descriptors = new File("/proc/self/fd").list();
        return descriptors == null ? -1 : descriptors.length - 1;
    }

    @Implement
    private long getProcessCpuTime0() {
        return Statistics.processCpuNanos();
    }

    @Replace(why = "Recent loads are not sampled.")
    double getCpuLoad() {
        return UNAVAILABLE;
    }

    @Replace(why = "Recent loads are not sampled.")
    double getProcessCpuLoad() {
        return UNAVAILABLE;
    }

    @Patches("com.sun.management.internal.PlatformMBeanProviderImpl")
    static final class Provider {
        @Replace(why = "It only loads the JDK's native library.", name = "<clinit>")
        private static void initialize() {}
    }

    /** HotSpot's flags do not exist here, so asking for one throws the exception for an unknown flag. */
    @Patches("com.sun.management.internal.Flag")
    static final class Flags {
        @Replace(why = "It only prepares the JDK's native library.", name = "<clinit>")
        private static void prepare() {}

        @Implement
        private static String[] getAllFlagNames() {
            return new String[0];
        }

        @Implement
        private static int getFlags(String[] names, Flag[] flags, int count) {
            return 0;
        }

        @Implement
        private static int getInternalFlagCount() {
            return 0;
        }
    }
}
