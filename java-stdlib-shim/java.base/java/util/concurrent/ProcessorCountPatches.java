package java.util.concurrent;

import javaot.boot.Processors;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;

/** Classes that size themselves by the number of processors ask when they need it, and so initialise at build time. */
final class ProcessorCountPatches {
    private static final String OF_THE_PROCESS = "The number of processors belongs to the running process.";

    private ProcessorCountPatches() {}

    @Patches("java.util.concurrent.ConcurrentHashMap")
    static final class OfConcurrentHashMap {
        @Replace(why = OF_THE_PROCESS)
        private static void runtimeSetup() {}

        @Getter(value = "NCPU", why = OF_THE_PROCESS)
        private static int processors() {
            return Processors.count();
        }
    }

    @Patches("java.util.concurrent.atomic.Striped64")
    static final class OfStriped64 {
        @Shadow @SetAtRunTime(why = OF_THE_PROCESS) private static int NCPU;

        @Getter(value = "NCPU", why = OF_THE_PROCESS)
        private static int processors() {
            return Processors.count();
        }
    }
}
