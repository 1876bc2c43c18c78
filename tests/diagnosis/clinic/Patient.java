package clinic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Has the trouble that its first argument names. The tests find lines by the comments at their ends. */
public final class Patient {
    private static final List<Chart> ARCHIVE = new ArrayList<>();
    private static final Chart FROM_BUILD = new Chart("made by the build", 7);
    private static final List<Runnable> SETTLING = new ArrayList<>();
    private static volatile long beats;

    static class Paper {
        double weight = 2.5;
    }

    static final class Chart extends Paper {
        final String title;
        final short number;
        final int[] readings = {1, -2, 3};
        byte[] scan;

        Chart(String title, int number) {
            this.title = title;
            this.number = (short) number;
        }
    }

    static final class Left {}

    static final class Right {}

    static final class Bell {}

    private Patient() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "deadlock" -> deadlock();
            case "busy" -> busy();
            case "leak" -> leak();
            case "collect" -> collect();
            default -> System.out.println(outer(args.length)); // main
        }
    }

    private static void deadlock() throws IOException {
        Object left = new Left();
        Object right = new Right();
        ReentrantLock lock = new ReentrantLock();
        int[] array = new int[1];
        CountDownLatch holding = new CountDownLatch(4);
        start("first", Thread.State.BLOCKED, () -> cross(left, right, holding));
        start("mixed \u20ac", Thread.State.WAITING, () -> {
            synchronized (array) {
                meet(holding);
                lock.lock();
            }
        });
        start("locker", Thread.State.BLOCKED, () -> {
            lock.lock();
            cross(lock, array, holding);
        });
        start("second", Thread.State.BLOCKED, () -> cross(right, left, holding));
        start("waiter", Thread.State.WAITING, () -> listen(new Bell()));
        start("sleeper", Thread.State.TIMED_WAITING, Patient::sleep);
        for (Runnable settle : SETTLING) {
            settle.run();
        }
        System.out.println("ready");
        System.out.println("read " + System.in.read());
    }

    private static void start(String name, Thread.State settled, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        SETTLING.add(() -> {
            while (thread.getState() != settled) {
                Thread.yield();
            }
        });
    }

    private static void meet(CountDownLatch holding) {
        holding.countDown();
        while (holding.getCount() > 0) {
            Thread.yield();
        }
    }

    private static void cross(Object held, Object wanted, CountDownLatch holding) {
        synchronized (held) {
            meet(holding);
            enter(wanted); // cross
        }
    }

    private static void enter(Object wanted) {
        synchronized (wanted) { // enter
            beats++;
        }
    }

    private static void listen(Bell bell) {
        synchronized (bell) {
            try {
                bell.wait(); // listen
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static synchronized void sleep() {
        try {
            Thread.sleep(1_000_000); // sleep
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Spends most of its time in the C library, where the signal's handler must not start a thread. */
    private static void busy() {
        byte[] bytes = new byte[1 << 16];
        System.out.println("ready");
        while (true) {
            bytes = bytes.clone();
            beats += bytes[0];
        }
    }

    private static void leak() {
        Chart local = new Chart("on the stack", (int) beats - 1);
        // An object that never escapes need not exist.
        beats += System.identityHashCode(local);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                while (true) {
                    Chart chart = new Chart("leaked", ARCHIVE.size());
                    ARCHIVE.add(chart);
                    chart.scan = new byte[100_000];
                }
            } catch (OutOfMemoryError e) {
                ARCHIVE.clear();
            }
        }
        ARCHIVE.add(local);
        ARCHIVE.add(FROM_BUILD);
        for (Chart chart : ARCHIVE) {
            System.out.println(chart.title + " " + chart.number + " " + chart.weight + " " + chart.readings[1] + " " + chart.scan);
        }
    }

    private static void collect() throws IOException {
        System.out.println("ready");
        System.in.read();
        ARCHIVE.add(FROM_BUILD);
        FROM_BUILD.scan = new byte[5 << 20];
        System.gc();
        System.gc();
        System.out.println("ready");
        System.in.read();
        System.out.println(FROM_BUILD.scan.length);
    }

    private static long outer(int count) {
        long sum = count * 31L;
        sum ^= sum >> 3; // arithmetic
        return inner(sum) + 1; // outer
    }

    private static long inner(long seed) {
        return seed + System.nanoTime(); // inner
    }
}
