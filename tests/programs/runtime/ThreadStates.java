// A thread's states, interrupts, parking and groups, and its stack as another thread sees it.
import java.util.concurrent.locks.LockSupport;

public class ThreadStates {
    static final Object LOCK = new Object();
    static volatile boolean done;

    interface Blocker {
        void block() throws InterruptedException;
    }

    static void interruptIn(Thread.State state, Blocker blocker) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                blocker.block();
                System.out.println("returned, interrupted: " + Thread.interrupted());
            } catch (InterruptedException e) {
                System.out.println(e + ", interrupted: " + Thread.interrupted());
            }
        });
        System.out.println(thread.getName() + " " + thread.getState() + " " + thread.isAlive());
        thread.start();
        awaitState(thread, state);
        thread.interrupt();
        thread.join();
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + thread.getThreadGroup());
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static void waitOnLock() throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait();
        }
    }

    static void enterLock() {
        synchronized (LOCK) {
            done = true;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getThreadGroup().getParent() + " " + main.isDaemon());
        interruptIn(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn(Thread.State.WAITING, ThreadStates::waitOnLock);
        interruptIn(Thread.State.WAITING, main::join);
        interruptIn(Thread.State.TIMED_WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(Long.MAX_VALUE);
            }
        });

        Thread blocked = new Thread(ThreadStates::enterLock, "blocked");
        synchronized (LOCK) {
            blocked.start();
            awaitState(blocked, Thread.State.BLOCKED);
            System.out.println(blocked.getStackTrace()[0].getMethodName() + " " + Thread.activeCount());
            System.out.println(Thread.getAllStackTraces().get(blocked)[0].getMethodName());
        }
        blocked.join();

        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(1);

        // A collection must be able to stop a thread that only spins.
        done = false;
        Thread spinner = new Thread(() -> {
            while (!done) {}
        });
        spinner.start();
        System.gc();
        done = true;

        ScopedValue<String> value = ScopedValue.newInstance();
        Thread virtual = Thread.ofVirtual().start(() -> ScopedValue.where(value, "bound")
                .run(() -> System.out.println(Thread.currentThread().isVirtual() + " " + value.get())));
        virtual.join();

        Thread daemon = new Thread(() -> LockSupport.park());
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            awaitState(main, Thread.State.TERMINATED);
            System.out.println("outlived main");
        }).start();
    }
}
