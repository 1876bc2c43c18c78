// Of many threads that need a class at once, one initialises it and the others wait, keeping their interrupt status.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class ClassInitRace {
    static final int THREADS = 6;
    static final CountDownLatch ARRIVED = new CountDownLatch(THREADS);
    static final AtomicInteger RUNS = new AtomicInteger();

    static class Slow {
        static int value;

        static {
            while (ARRIVED.getCount() != 0) {
                Thread.yield();
            }
            System.gc();
            value = 40 + RUNS.incrementAndGet() + Cyclic.seen;
        }
    }

    static class Cyclic {
        static int seen = Slow.value + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            threads[i] = new Thread(() -> {
                Thread.currentThread().interrupt();
                ARRIVED.countDown();
                System.out.println(Slow.value + " " + Thread.interrupted());
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
