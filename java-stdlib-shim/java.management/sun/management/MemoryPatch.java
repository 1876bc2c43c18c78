package sun.management;

import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Statistics;

/** The heap as a whole, and its two kinds of collection. It is not divided into pools. */
@Patches("sun.management.MemoryImpl")
final class MemoryPatch {
    private static final String YOUNG = "Young";
    private static final String FULL = "Full";

    private MemoryPatch() {}

    @Implement
    private static MemoryPoolMXBean[] getMemoryPools0() {
        return new MemoryPoolMXBean[0];
    }

    @Implement
    private static MemoryManagerMXBean[] getMemoryManagers0() {
        return new MemoryManagerMXBean[] {new GarbageCollectorImpl(YOUNG), new GarbageCollectorImpl(FULL)};
    }

    /** Classes and code are part of the executable, so no memory outside the heap is managed. */
    @Implement
    private MemoryUsage getMemoryUsage0(boolean heap) {
        Runtime runtime = Runtime.getRuntime();
        long committed = heap ? runtime.totalMemory() : 0;
        long used = Math.clamp(committed - runtime.freeMemory(), 0, committed);
        return new MemoryUsage(-1, used, committed, heap ? Math.max(runtime.maxMemory(), committed) : -1);
    }

    @Patches("sun.management.MemoryManagerImpl")
    static final class Manager {
        @Implement
        private MemoryPoolMXBean[] getMemoryPools0() {
            return new MemoryPoolMXBean[0];
        }
    }

    @Patches("sun.management.GarbageCollectorImpl")
    static final class Collector {
        private boolean isFull() {
            return ((GarbageCollectorImpl) (Object) this).getName().equals(FULL);
        }

        @Implement
        long getCollectionCount() {
            return Statistics.collections(isFull());
        }

        @Implement
        long getCollectionTime() {
            return Statistics.collectionMillis(isFull());
        }
    }
}
