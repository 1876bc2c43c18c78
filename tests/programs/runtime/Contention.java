// Locks that are taken from owners in every state, and notifications that race with time-outs.
public class Contention {
    static volatile boolean mayLeave;
    static int entries;
    static int tokens;

    /** Holds a lock, re-entered, until another thread has blocked on it. */
    static void holdWhile(String state, Runnable pastime) throws InterruptedException {
        Object lock = new Object();
        Thread rival = new Thread(() -> {
            synchronized (lock) {
                entries += mayLeave ? 1 : 1000;
            }
        });
        mayLeave = false;
        synchronized (lock) {
            synchronized (lock) {
                rival.start();
                for (int looks = 0; looks < 20; looks += rival.getState() == Thread.State.BLOCKED ? 1 : 0) {
                    pastime.run();
                }
            }
            pastime.run();
            mayLeave = Thread.holdsLock(lock);
        }
        rival.join();
        System.out.println(state + " " + entries + " " + Thread.holdsLock(lock));
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    /** Each token has one notification. If one were lost, a taker without a time limit would wait for ever. */
    static void passTokens() throws InterruptedException {
        Object lock = new Object();
        Monitors.Task[] tasks = new Monitors.Task[8];
        for (int i = 0; i < 6; i++) {
            int nanoseconds = i % 2;
            tasks[i] = () -> {
                for (int taken = 0; taken < 500; taken++) {
                    synchronized (lock) {
                        while (tokens == 0) {
                            lock.wait(0, nanoseconds);
                        }
                        tokens--;
                    }
                }
            };
        }
        tasks[6] = tasks[7] = () -> {
            for (int given = 0; given < 1500; given++) {
                synchronized (lock) {
                    tokens++;
                    lock.notify();
                }
                if (given % 50 == 0) {
                    Thread.sleep(1);
                }
            }
        };
        Monitors.inParallel(tasks);
        System.out.println("tokens left: " + tokens);
    }

    public static void main(String[] args) throws InterruptedException {
        // The first lock is taken before there is a second thread.
        holdWhile("computing", () -> tokens = fibonacci(20 + entries) & 0);
        holdWhile("parked", () -> java.util.concurrent.locks.LockSupport.parkNanos(100_000));
        holdWhile("collecting", System::gc);
        passTokens();
    }
}
