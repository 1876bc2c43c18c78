import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class ThreadBeans {
    static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final CountDownLatch HOLDING = new CountDownLatch(4);
    static volatile Object sink;

    static final class Fork {}

    static final class Knife {}

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void settle(Thread thread, Thread.State state, String owner) {
        for (ThreadInfo info = null; info == null || info.getThreadState() != state || !owner.equals("" + info.getLockOwnerName()); ) {
            Thread.yield();
            info = BEAN.getThreadInfo(thread.threadId());
        }
    }

    static void meet() {
        for (HOLDING.countDown(); HOLDING.getCount() > 0; ) {
            Thread.yield();
        }
    }

    static void cross(Object held, Object wanted) {
        synchronized (held) {
            meet();
            take(wanted);
        }
    }

    static void take(Object wanted) {
        synchronized (wanted) {
            sink = wanted;
        }
    }

    static void lockBoth(ReentrantLock held, ReentrantLock wanted) {
        held.lock();
        meet();
        wanted.lock();
    }

    static void listen(Object outer, Object bell) {
        synchronized (outer) {
            synchronized (bell) {
                try {
                    bell.wait();
                } catch (InterruptedException e) {
                    sink = e;
                }
            }
        }
    }

    static void describe(ThreadInfo info) {
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                + " of " + info.getLockOwnerName() + " in " + info.getStackTrace()[0].getMethodName());
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            System.out.println("  " + monitor.getClassName() + " at " + monitor.getLockedStackDepth() + " " + monitor.getLockedStackFrame());
        }
        Arrays.stream(info.getLockedSynchronizers()).forEach(lock -> System.out.println("  " + lock.getClassName()));
    }

    static String names(long[] ids) {
        return ids == null ? "none" : Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList().toString();
    }

    static void deadlocks() throws InterruptedException {
        System.out.println(names(BEAN.findDeadlockedThreads()));
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object fork = new Fork();
        Object knife = new Knife();
        ReentrantLock plain = new ReentrantLock();
        ReentrantLock fair = new ReentrantLock(true);
        Thread[] threads = {
            start("a", () -> cross(fork, knife)), start("b", () -> cross(knife, fork)),
            start("c", () -> lockBoth(plain, fair)), start("d", () -> lockBoth(fair, plain)),
            start("e", () -> listen(ThreadBeans.class, new int[0])),
        };
        String[] owners = {"b", "a", "d", "c", "null"};
        for (int i = 0; i < threads.length; i++) {
            settle(threads[i], i < 2 ? Thread.State.BLOCKED : Thread.State.WAITING, owners[i]);
        }
        Thread.sleep(30);
        ThreadInfo[] infos = BEAN.getThreadInfo(Arrays.stream(threads).mapToLong(Thread::threadId).toArray(), true, true);
        Arrays.stream(infos).forEach(ThreadBeans::describe);
        System.out.println((infos[0].getBlockedCount() > 0) + " " + (infos[0].getBlockedTime() >= 20) + " "
                + infos[4].getWaitedCount() + " " + (infos[4].getWaitedTime() >= 20));
        System.out.println(names(BEAN.findMonitorDeadlockedThreads()) + " " + names(BEAN.findDeadlockedThreads()));
        System.out.println(Arrays.stream(BEAN.dumpAllThreads(true, false, 1)).filter(info -> info.getThreadName().equals("a"))
                .map(info -> info.getStackTrace().length + " " + info.getLockedMonitors().length).toList());
    }

    static void costs() throws InterruptedException {
        long total = BEAN.getTotalThreadAllocatedBytes();
        Thread worker = start("worker", () -> {
            long before = BEAN.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) {
                sink = new byte[i % 1000 == 0 ? 1_000_000 : 1000];
            }
            System.out.println((BEAN.getCurrentThreadAllocatedBytes() - before) / 1_000_000 + " MB");
            while (BEAN.getCurrentThreadUserTime() < 30_000_000) {
                for (int i = 0; i < 1_000_000; i++) {
                    sink = BEAN;
                }
            }
            listen(new Object(), new Object());
        });
        settle(worker, Thread.State.WAITING, "null");
        long id = worker.threadId();
        System.out.println((BEAN.getThreadCpuTime(id) >= 10_000_000) + " " + (BEAN.getThreadUserTime(id) >= 30_000_000) + " "
                + (BEAN.getThreadAllocatedBytes(id) >= 20_000_000));
        worker.interrupt();
        worker.join();
        while (BEAN.getThreadCpuTime(id) != -1) {
            Thread.yield();
        }
        System.out.println(BEAN.getThreadInfo(id) + " " + (BEAN.getTotalThreadAllocatedBytes() - total >= 20_000_000));
    }

    public static void main(String[] args) throws InterruptedException {
        costs();
        deadlocks();
    }
}
