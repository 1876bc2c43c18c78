package sun.management;

import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.PastCollection;
import javaot.runtime.Statistics;

/** The heap's three spaces, under the names that tools know from HotSpot's serial collector. */
@Patches("sun.management.MemoryPoolImpl")
public final class MemoryPoolPatch {
    public static final int SPACES = 3;
    private static final int OLD = 2;
    /** As a threshold, that it is not supported; as a size, that it is not defined. */
    private static final long NONE = -1;

    private int space;
    private volatile long usageLimit;
    private volatile long collectionLimit;

    private MemoryPoolPatch() {}

    static MemoryPoolMXBean[] makeAll() {
        String[] names = {"Eden Space", "Survivor Space", "Tenured Gen"};
        MemoryPoolMXBean[] pools = new MemoryPoolMXBean[SPACES];
        for (int space = 0; space < SPACES; space++) {
            pools[space] = new MemoryPoolImpl(names[space], true, space == OLD ? 0 : NONE, 0);
            ((MemoryPoolPatch) (Object) pools[space]).space = space;
        }
        return pools;
    }

    /** Takes the sizes of all spaces. The young ones have no limit of their own. */
    public static MemoryUsage usage(long[] sizes, int space) {
        return usage(sizes, 3 * space, space == OLD);
    }

    private static MemoryUsage usage(long[] sizes, int at, boolean hasLimit) {
        return new MemoryUsage(NONE, sizes[at], sizes[at + 1], hasLimit ? Math.max(sizes[at + 1], sizes[at + 2]) : NONE);
    }

    @Implement
    private MemoryUsage getUsage0() {
        long[] sizes = new long[PastCollection.SIZES];
        Statistics.readSpaces(sizes);
        return usage(sizes, space);
    }

    @Implement
    private MemoryUsage getPeakUsage0() {
        long[] sizes = new long[3];
        Statistics.readPeak(space, false, sizes);
        return usage(sizes, 0, space == OLD);
    }

    @Implement
    private void resetPeakUsage0() {
        Statistics.readPeak(space, true, new long[0]);
    }

    @Implement
    private MemoryUsage getCollectionUsage0() {
        PastCollection last = space == OLD ? PastCollection.last(true) : PastCollection.after(PastCollection.count() - 1);
        return last == null ? new MemoryUsage(NONE, 0, 0, getUsage0().getMax()) : usage(last.sizesAfter(), space);
    }

    @Implement
    private MemoryManagerMXBean[] getMemoryManagers0() {
        MemoryManagerMXBean[] all = MemoryImpl.getMemoryManagers();
        return space == OLD ? new MemoryManagerMXBean[] {all[1]} : all;
    }

    @Implement
    private void setUsageThreshold0(long current, long threshold) {
        usageLimit = threshold;
    }

    @Implement
    private void setCollectionThreshold0(long current, long threshold) {
        collectionLimit = threshold;
    }

    /** Trips once each time that a collection finds the threshold newly crossed. */
    @Implement
    private void setPoolUsageSensor(Sensor sensor) {
        CollectionWatcher.add(collection -> {
            MemoryUsage usage = usage(collection.sizesAfter(), space);
            if (usageLimit == 0 || usage.getUsed() < usageLimit) {
                sensor.clear();
            } else if (!sensor.isOn()) {
                sensor.trigger(1, usage);
            }
        });
    }

    /** Trips at every collection of the space that leaves it above the threshold. */
    @Implement
    private void setPoolCollectionSensor(Sensor sensor) {
        CollectionWatcher.add(collection -> {
            MemoryUsage usage = usage(collection.sizesAfter(), space);
            if (space == OLD && !collection.isFull()) {
                return;
            } else if (collectionLimit == 0 || usage.getUsed() < collectionLimit) {
                sensor.clear();
            } else {
                sensor.trigger(1, usage);
            }
        });
    }
}
