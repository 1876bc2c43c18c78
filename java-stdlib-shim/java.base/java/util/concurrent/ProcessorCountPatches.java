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

    @Patches("java.util.concurrent.ForkJoinPool")
    static final class OfForkJoinPool {
        @Shadow @SetAtRunTime(why = OF_THE_PROCESS) private static ForkJoinPool common;

        @Shadow
        private OfForkJoinPool(byte forCommonPoolOnly) {}

        @Getter(value = "common", why = OF_THE_PROCESS)
        private static ForkJoinPool sharedPool() {
            return CommonPool.POOL;
        }
    }

    /** Its initialiser reads the pool's properties, so it runs in the process, once. */
    private static final class CommonPool {
        static final ForkJoinPool POOL = (ForkJoinPool) (Object) new OfForkJoinPool((byte) 0);
    }

    @Patches("java.util.concurrent.CompletableFuture")
    static final class OfCompletableFuture {
        @Shadow @SetAtRunTime(why = OF_THE_PROCESS) private static ForkJoinPool ASYNC_POOL;

        @Getter(value = "ASYNC_POOL", why = OF_THE_PROCESS)
        private static ForkJoinPool defaultPool() {
            return ForkJoinPool.asyncCommonPool();
        }
    }

    @Patches("java.math.BigInteger$RecursiveOp")
    static final class OfParallelMultiplication {
        @Shadow
        private static native int calculateMaximumDepth(int parallelism);

        @Replace(name = "<clinit>", why = OF_THE_PROCESS)
        private static void initialize() {}

        @Getter(value = "PARALLEL_FORK_DEPTH_THRESHOLD", why = OF_THE_PROCESS)
        private static int depth() {
            return calculateMaximumDepth(ForkJoinPool.getCommonPoolParallelism());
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
