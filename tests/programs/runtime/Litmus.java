// Litmus tests of the memory model. Two threads race over many fresh states, and the forbidden outcomes are counted.
import java.util.concurrent.CyclicBarrier;
import java.util.function.Consumer;
import java.util.function.Predicate;

public class Litmus {
    static final int STATES = 4_000;
    static final int ROUNDS = 5;

    static final class Frozen {
        final int number;
        final int[] array;

        Frozen(int number) {
            this.number = number;
            this.array = new int[] {number};
        }
    }

    static final class Loose {
        int number = 7;
        Object reference = "set";
    }

    static final class State {
        volatile int x;
        volatile int y;
        volatile long wide;
        int plain;
        int other;
        Frozen frozen;
        Object racy;
        int first;
        int second;
    }

    static void check(String name, Consumer<State> one, Consumer<State> two, Predicate<State> isForbidden)
            throws Exception {
        int forbidden = 0;
        for (int round = 0; round < ROUNDS; round++) {
            State[] states = new State[STATES];
            for (int i = 0; i < STATES; i++) {
                states[i] = new State();
            }
            Pace pace = new Pace();
            Thread other = new Thread(() -> act(states, two, pace, false));
            other.start();
            act(states, one, pace, true);
            other.join();
            for (State state : states) {
                forbidden += isForbidden.test(state) ? 1 : 0;
            }
        }
        System.out.println(name + ": " + forbidden);
    }

    /** How far each thread has come. */
    static final class Pace {
        volatile int first = -1;
        volatile int second = -1;
    }

    /** The threads keep in step as long as both have a CPU, so that they meet at the same states. */
    static void act(State[] states, Consumer<State> action, Pace pace, boolean isFirst) {
        for (int i = 0; i < states.length; i++) {
            if (i % 16 == 0) {
                if (isFirst) {
                    pace.first = i;
                } else {
                    pace.second = i;
                }
                for (int spins = i == 0 ? 50_000 : 500; spins > 0 && Math.min(pace.first, pace.second) < i; spins--) {
                    Thread.onSpinWait();
                }
            }
            action.accept(states[i]);
        }
    }

    static void volatiles() throws Exception {
        check("store buffering", s -> { s.x = 1; s.first = s.y; }, s -> { s.y = 1; s.second = s.x; },
                s -> s.first == 0 && s.second == 0);
        check("load buffering", s -> { s.first = s.y; s.x = 1; }, s -> { s.second = s.x; s.y = 1; },
                s -> s.first == 1 && s.second == 1);
        check("message passing", s -> { s.plain = 1; s.x = 1; },
                s -> { s.other = s.plain; s.first = s.x; s.second = s.plain; }, s -> s.first > s.second);
        check("coherence", s -> s.x = 1, s -> { s.first = s.x; s.second = s.x; }, s -> s.first > s.second);
        check("whole longs", s -> s.wide = -1, s -> s.first = Long.bitCount(s.wide), s -> s.first % 64 != 0);
    }

    static void monitors() throws Exception {
        Consumer<State> increment = s -> {
            synchronized (s) {
                s.plain++;
            }
        };
        check("exclusion", increment, increment, s -> s.plain != 2);
        check("whole sections", s -> { synchronized (s) { s.plain = 1; s.other = 1; } },
                s -> { synchronized (s) { s.first = s.other; s.second = s.plain; } }, s -> s.first != s.second);
    }

    static void publication() throws Exception {
        check("final fields", s -> s.frozen = new Frozen(7), s -> {
            Frozen seen = s.frozen;
            s.first = seen == null ? 14 : seen.number + seen.array[0];
        }, s -> s.first != 14);
        // Fields may still have their defaults, but never what the memory held before.
        check("racy object", s -> s.racy = new Loose(), s -> {
            if (s.racy instanceof Loose seen) {
                s.first = seen.number;
                s.second = seen.reference == null || seen.reference.equals("set") ? 0 : 1;
            }
        }, s -> s.first != 0 && s.first != 7 || s.second != 0);
        check("racy array", s -> s.racy = new int[5], s -> {
            Object seen = s.racy;
            s.first = seen == null || seen instanceof int[] array && array.length == 5 && array[4] == 0 ? 0 : 1;
        }, s -> s.first != 0);
    }

    static final CyclicBarrier MEETING = new CyclicBarrier(2);

    static void meet() {
        try {
            MEETING.await();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static class Hen {
        static int eggs;

        static {
            meet();
            eggs = Egg.hens + 1;
        }
    }

    static class Egg {
        static int hens;

        static {
            meet();
            hens = Hen.eggs + 1;
        }
    }

    /** Two threads that enter a cycle of initialisers from both ends must wait for each other for ever (JLS 12.4.2). */
    static void initializationCycle() throws InterruptedException {
        Thread[] threads = {new Thread(() -> System.out.println(Hen.eggs)), new Thread(() -> System.out.println(Egg.hens))};
        for (Thread thread : threads) {
            thread.setDaemon(true);
            thread.start();
        }
        threads[0].join(200);
        System.gc();
        System.out.println("stuck in a cycle: " + (threads[0].isAlive() && threads[1].isAlive()));
    }

    public static void main(String[] args) throws Exception {
        volatiles();
        monitors();
        publication();
        initializationCycle();
    }
}
