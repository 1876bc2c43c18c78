package com.sun.management.internal;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryUsage;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;
import javaot.runtime.PastCollection;
import sun.management.CollectionWatcher;
import sun.management.MemoryPatch;
import sun.management.MemoryPoolPatch;

/** The collectors' beans, with the details of each collection. */
@Patches("com.sun.management.internal.GarbageCollectorExtImpl")
final class CollectorsPatch {
    private boolean isWatching;

    private CollectorsPatch() {}

    @Shadow
    private native GcInfoBuilder getGcInfoBuilder();

    /** The caller holds the bean's monitor. Once there are no listeners, the bean sends nothing by itself. */
    @Implement
    private void setNotificationEnabled(GarbageCollectorMXBean bean, boolean enabled) {
        if (!isWatching) {
            CollectionWatcher.add(this::announce);
            isWatching = true;
        }
    }

    private void announce(PastCollection collection) {
        GarbageCollectorExtImpl self = (GarbageCollectorExtImpl) (Object) this;
        if (collection.isFull() == self.getName().equals(MemoryPatch.FULL)) {
            String action = collection.isFull() ? "end of major GC" : "end of minor GC";
            GcInfo info = describe(getGcInfoBuilder(), collection);
            self.createGCNotification(System.currentTimeMillis(), self.getName(), action, collection.cause(), info);
        }
    }

    static GcInfo describe(GcInfoBuilder builder, PastCollection collection) {
        MemoryUsage[] before = new MemoryUsage[MemoryPoolPatch.SPACES];
        MemoryUsage[] after = new MemoryUsage[MemoryPoolPatch.SPACES];
        for (int space = 0; space < before.length; space++) {
            before[space] = MemoryPoolPatch.usage(collection.sizesBefore(), space);
            after[space] = MemoryPoolPatch.usage(collection.sizesAfter(), space);
        }
        return (GcInfo) (Object)
                new Info(builder, collection.number(), collection.start(), collection.end(), before, after, new Object[0]);
    }

    @Patches("sun.management.MemoryImpl")
    static final class Memory {
        @Implement
        private static MemoryManagerMXBean[] getMemoryManagers0() {
            return new MemoryManagerMXBean[] {
                new GarbageCollectorExtImpl(MemoryPatch.YOUNG), new GarbageCollectorExtImpl(MemoryPatch.FULL)
            };
        }
    }

    /** These collectors have no attributes beyond the usual. */
    @Patches("com.sun.management.internal.GcInfoBuilder")
    static final class Builder {
        @Implement
        private int getNumGcExtAttributes(java.lang.management.GarbageCollectorMXBean bean) {
            return 0;
        }

        @Implement
        private void fillGcAttributeInfo(
                java.lang.management.GarbageCollectorMXBean bean, int count, String[] names, char[] types, String[] about) {}

        @Implement
        private GcInfo getLastGcInfo0(java.lang.management.GarbageCollectorMXBean bean, int count, Object[] values,
                char[] types, MemoryUsage[] before, MemoryUsage[] after) {
            PastCollection last = PastCollection.last(bean.getName().equals(MemoryPatch.FULL));
            return last == null ? null : describe((GcInfoBuilder) (Object) this, last);
        }
    }

    @Patches("com.sun.management.GcInfo")
    static final class Info {
        @Shadow
        Info(GcInfoBuilder builder, long id, long start, long end, MemoryUsage[] before, MemoryUsage[] after, Object[] more) {}
    }
}
