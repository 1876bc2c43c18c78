import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/** Loads for monitors and parking. Each returns a checksum. */
final class LockLoads {
    private static final int INCREMENTS = 40_000_000;
    private static final int TURNS = 50_000;
    private static final int ITEMS = 500_000;

    /** Volatile, so that no compiler can merge or drop the locking. */
    private static volatile LockLoads shared = new LockLoads();
    private static volatile int parkingTurn;

    private final ArrayDeque<Integer> items = new ArrayDeque<>();
    private long counter;

    private LockLoads() {}

    private synchronized void increment() {
        counter++;
    }

    private static long increment(int times) {
        for (int i = 0; i < times; i++) {
            shared.increment();
        }
        return 0;
    }

    /** Increments one counter from so many new threads, or from the main thread alone. */
    static long count(int threads) throws InterruptedException {
        long zero = threads == 0 ? increment(INCREMENTS) : Loads.inParallel(threads, _ -> increment(INCREMENTS / threads));
        return zero + shared.counter;
    }

    private synchronized void takeTurn(int player) throws InterruptedException {
        while (counter % 2 != player) {
            wait();
        }
        counter++;
        notify();
    }

    static long takeTurnsWaiting() throws InterruptedException {
        return Loads.inParallel(2, player -> {
            for (int i = 0; i < TURNS; i++) {
                shared.takeTurn(player);
            }
            return TURNS;
        });
    }

    static long takeTurnsParking() throws InterruptedException {
        AtomicReferenceArray<Thread> players = new AtomicReferenceArray<>(2);
        return Loads.inParallel(2, player -> {
            players.set(player, Thread.currentThread());
            for (int i = 0; i < TURNS; i++) {
                while (parkingTurn != player) {
                    LockSupport.park();
                }
                parkingTurn = 1 - player;
                LockSupport.unpark(players.get(1 - player));
            }
            return TURNS;
        });
    }

    private synchronized int put(int item) throws InterruptedException {
        while (items.size() == 64) {
            wait();
        }
        items.add(item);
        notifyAll();
        return 0;
    }

    private synchronized int take() throws InterruptedException {
        while (items.isEmpty()) {
            wait();
        }
        notifyAll();
        return items.remove();
    }

    /** Four producers and four consumers around a queue of 64 items. */
    static long boundedBuffer() throws InterruptedException {
        return Loads.inParallel(8, index -> {
            long sum = 0;
            for (int i = 0; i < ITEMS; i++) {
                sum += index % 2 == 0 ? shared.put(i) : shared.take();
            }
            return sum;
        });
    }
}
