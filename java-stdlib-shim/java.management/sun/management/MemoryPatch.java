package sun.management;

import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Statistics;

/** The heap as a whole, and its two kinds of collection. */
@Patches("sun.management.MemoryImpl")
public final class MemoryPatch {
    public static final String YOUNG = "Young";
    public static final String FULL = "Full";

    private MemoryPatch() {}

    @Implement
    private static MemoryPoolMXBean[] getMemoryPools0() {
        return MemoryPoolPatch.makeAll();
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
            MemoryPoolMXBean[] all = MemoryImpl.getMemoryPools();
            boolean isFull = ((MemoryManagerImpl) (Object) this).getName().equals(FULL);
            return isFull ? all : new MemoryPoolMXBean[] {all[0], all[1]};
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
