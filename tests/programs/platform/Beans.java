import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

public class Beans {
    public interface CounterMBean {
        int getCount();

        void add(int amount);
    }

    public static class Counter implements CounterMBean {
        private int count;

        @Override public int getCount() { return count; }
        @Override public void add(int amount) { count += amount; }
    }

    public interface ShelfMXBean {
        List<Book> getBooks();
    }

    public static class Book {
        public String getTitle() { return "Emma"; }
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws JMException {
        var runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println((runtime.getPid() == ProcessHandle.current().pid()) + " " + (runtime.getStartTime() <= System.currentTimeMillis()));
        long before = collections();
        System.gc();
        System.out.println((collections() > before) + " " + (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0));

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ThreadInfo info = threads.getThreadInfo(Thread.currentThread().threadId());
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + (threads.getCurrentThreadCpuTime() > 0)
                + " " + (threads.getPeakThreadCount() >= threads.getThreadCount()));
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getName() + " " + system.getTotalMemorySize());

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("test:type=Counter");
        server.registerMBean(new Counter(), name);
        server.invoke(name, "add", new Object[] {5}, new String[] {"int"});
        CompositeData heap = (CompositeData) server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage");
        System.out.println(server.getAttribute(name, "Count") + " " + heap.getCompositeType().keySet());

        ObjectName shelf = new ObjectName("test:type=Shelf");
        server.registerMBean((ShelfMXBean) () -> List.of(new Book()), shelf);
        System.out.println(((CompositeData[]) server.getAttribute(shelf, "Books"))[0].get("title"));
        Object[] stacks = (Object[]) server.invoke(new ObjectName("java.lang:type=Threading"), "dumpAllThreads",
                new Object[] {true, true}, new String[] {"boolean", "boolean"});
        System.out.println(((CompositeData) stacks[0]).get("threadName"));
    }
}
