// Monitors of every kind of object, under contention, re-entry, waiting and collections.
import java.util.ArrayDeque;

public class Monitors {
    static int counter;
    static volatile Object sink;

    static final class Channel {
        private final ArrayDeque<Integer> items = new ArrayDeque<>();

        synchronized void put(int item) throws InterruptedException {
            while (items.size() == 2) {
                wait();
            }
            items.add(item);
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (items.isEmpty()) {
                wait();
            }
            notifyAll();
            return items.remove();
        }
    }

    interface Task {
        void run() throws InterruptedException;
    }

    static void inParallel(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            Task task = tasks[i];
            threads[i] = new Thread(() -> attempt(task));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void attempt(Task task) {
        try {
            task.run();
        } catch (InterruptedException | RuntimeException e) {
            System.out.println(e);
        }
    }

    static void increment(Object lock) {
        synchronized (lock) {
            counter++;
        }
    }

    static boolean nest(Object lock, int depth) throws InterruptedException {
        synchronized (lock) {
            if (depth == 0) {
                System.gc();
                lock.wait(1);
            }
            return (depth == 0 || nest(lock, depth - 1)) && Thread.holdsLock(lock);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (Object lock : new Object[] {new Object(), new int[1], "literal", Monitors.class, new Channel()}) {
            counter = 0;
            Task count = () -> {
                for (int i = 0; i < 20_000; i++) {
                    synchronized (lock) {
                        increment(lock);
                        if (i % 50 == 0) {
                            sink = new byte[4000];
                        }
                    }
                }
            };
            inParallel(count, count, count, count);
            System.out.println(counter + " " + nest(lock, 600) + " " + Thread.holdsLock(lock));
            attempt(lock::notify);
            attempt(lock::wait);
        }

        // More objects without a lock word than may have monitors at once, one of them held throughout.
        int[][] rows = new int[40_000][0];
        synchronized (rows) {
            for (int[] row : rows) {
                synchronized (row) {
                    counter += Thread.holdsLock(row) && Thread.holdsLock(rows) ? 1 : 0;
                }
            }
        }
        System.out.println(counter);

        Channel channel = new Channel();
        Task produce = () -> {
            for (int i = 1; i <= 1000; i++) {
                channel.put(i);
            }
        };
        Task consume = () -> {
            int sum = 0;
            for (int i = 0; i < 2000; i++) {
                sum += channel.take();
            }
            System.out.println(sum);
        };
        inParallel(produce, consume, produce);

        Thread.currentThread().interrupt();
        attempt(channel::take);
        System.out.println(Thread.interrupted() + " " + Thread.holdsLock(channel));
    }
}
