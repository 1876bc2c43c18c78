import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static final int LARGE = 20 << 20;
    static volatile byte[] ballast;

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((notification, handback) -> heard.add(notification), null, null);
        return heard;
    }

    static void dumpHeap() throws IOException {
        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        diagnostics.dumpHeap("heap.hprof", true);
        String dump = Files.readString(Path.of("heap.hprof"), StandardCharsets.ISO_8859_1);
        System.out.println(dump.substring(0, 18) + " " + dump.contains("ballast") + " "
                + PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of("heap.hprof"))));
        for (String name : List.of("heap.hprof", "missing/heap.hprof")) {
            try {
                diagnostics.dumpHeap(name, false);
            } catch (IOException e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<MemoryPoolMXBean> pools =
                ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP).toList();
        pools.stream().map(pool -> pool.getName() + " " + pool.getMemoryManagerNames().length + " " + pool.isUsageThresholdSupported())
                .sorted().forEach(System.out::println);
        MemoryPoolMXBean old = pools.stream().filter(MemoryPoolMXBean::isUsageThresholdSupported).findAny().orElseThrow();
        GarbageCollectorMXBean full = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .filter(collector -> collector.getMemoryPoolNames().length == 3).findAny().orElseThrow();

        BlockingQueue<Notification> crossings = listenTo(ManagementFactory.getMemoryMXBean());
        old.setCollectionUsageThreshold(LARGE);
        ballast = new byte[LARGE];
        System.gc();
        Notification crossing = crossings.poll(1, TimeUnit.MINUTES);
        System.out.println(crossing.getType() + " " + MemoryNotificationInfo.from((CompositeData) crossing.getUserData()).getPoolName());
        System.out.println((old.getUsage().getUsed() >= LARGE) + " " + (old.getCollectionUsage().getUsed() >= LARGE));

        BlockingQueue<Notification> collections = listenTo(full);
        ballast = null;
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        var heard = GarbageCollectionNotificationInfo.from((CompositeData) collections.poll(1, TimeUnit.MINUTES).getUserData());
        System.out.println(heard.getGcAction() + " " + heard.getGcCause());
        GcInfo last = full.getLastGcInfo();
        System.out.println((last.getId() == full.getCollectionCount()) + " " + (last.getStartTime() <= last.getEndTime()) + " "
                + (last.getMemoryUsageAfterGc().get(old.getName()).getUsed() < LARGE) + " " + (old.getPeakUsage().getUsed() >= LARGE));
        old.resetPeakUsage();
        System.out.println(old.getPeakUsage().getUsed() < LARGE);
        dumpHeap();
    }
}
