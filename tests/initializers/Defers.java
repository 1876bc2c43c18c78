import java.io.File;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

/** Every nested class must be left to run time, for a reason that contains its WHY. */
class Defers {
    static class Clock {
        static final String WHY = "nanoTime";
        static final long NOW = System.nanoTime();
    }

    static class Property {
        static final String WHY = "system property `user.dir`";
        static final String VALUE = System.getProperty("user.dir");
    }

    static class TuningProperty {
        static final String WHY = "system property `jdk.reflect.x`";
        static final boolean VALUE = Boolean.getBoolean("jdk.reflect.x");
    }

    static class Environment {
        static final String WHY = "ProcessEnvironment";
        static final String VALUE = System.getenv("HOME");
    }

    static class Processors {
        static final String WHY = "number of processors";
        static final int COUNT = Runtime.getRuntime().availableProcessors();
    }

    static class Files {
        static final String WHY = "File.exists";
        static final boolean THERE = new File("/").exists();
    }

    static class Seed {
        static final String WHY = "Random";
        static final Random RANDOM = new Random();
    }

    static class DefaultLocale {
        static final String WHY = "Locale";
        static final String UPPER = "i".toUpperCase();
    }

    static class Prints {
        static final String WHY = "System.out";

        static {
            System.out.println();
        }
    }

    static class CurrentThread {
        static final String WHY = "current thread";
        static final Thread THREAD = Thread.currentThread();
    }

    static class HoldsLock {
        static final String WHY = "keeps the process's `java.lang.Thread`";
        static final ReentrantLock LOCK = new ReentrantLock();

        static {
            LOCK.lock();
        }
    }

    static class ReadsStatic {
        static final String WHY = "reads `Shared.count`";
        static final int COPY = Shared.count;
    }

    static class WritesStatic {
        static final String WHY = "writes `Shared.count`";

        static {
            Shared.count = 2;
        }
    }

    static class Registers {
        static final String WHY = "ArrayList.add";

        static {
            Shared.REGISTRY.add("x");
        }
    }

    static class ReadsOpenArray {
        static final String WHY = "reads a `int[]`";
        static final int FIRST = Shared.OPEN[0];
    }

    static class ReadsRewrittenArray {
        static final String WHY = "reads a `int[]`";
        static final int FIRST = Shared.rewritten(0);
    }

    static class ReadsAliasedArray {
        static final String WHY = "reads a `int[]`";
        static final int FIRST = Shared.aliased(0);
    }

    static class ReadsLeakedRow {
        static final String WHY = "reads a `int[]`";
        static final int FIRST = Shared.row(0)[0];
    }

    static class ReadsViewOfOpenList {
        static final String WHY = "ArrayList";
        static final int SIZE = Shared.VIEW.size();
    }

    static class ReadsStateOfConstant {
        static final String WHY = "reads `Shared$Counter.hits`";
        static final int HITS = Shared.Counter.values()[0].hits();
    }

    static class NeedsDeferred {
        static final String WHY = "needs `Defers$Clock`";
        static final long THEN = Clock.NOW;
    }

    static class ExtendsDeferred extends Clock {
        static final String WHY = "subtype of `Defers$Clock`";
    }

    static class Chicken {
        static final String WHY = "cycle";
        static final int AGE = Egg.AGE + 1;
    }

    static class Egg {
        static final String WHY = "cycle";
        static final int AGE = Chicken.AGE + 1;
    }

    /** Each writes to a cache before it needs the other, and so has to step back for it. */
    static class Ping {
        static final String WHY = "cycle";
        static final Object[] PARTS = {new ThreadLocal<>(), Pong.PARTS};
    }

    static class Pong {
        static final String WHY = "cycle";
        static final Object[] PARTS = {new ThreadLocal<>(), Ping.PARTS};
    }

    static class Throws {
        static final String WHY = "throws java.lang.NumberFormatException";
        static final int VALUE = Integer.parseInt("x");
    }

    static class CatchesFailedInitializer {
        static final String WHY = "needs `Defers$Throws`";

        static {
            try {
                new Throws();
            } catch (ExceptionInInitializerError expected) {
                // Only the running program can leave a class in the failed state.
            }
        }
    }

    static class KeepsThrowable {
        static final String WHY = "keeps a `java.lang.Error`";
        static final Error ERROR = new Error();
    }

    static class KeepsReference {
        static final String WHY = "keeps a `java.lang.ref.WeakReference`";
        static final Object WEAK = new WeakReference<>(new Object());
    }

    static class Loops {
        static final String WHY = "too long";

        static {
            for (int i = 0; i >= 0; i &= 1) {}
        }
    }

    static class Recurses {
        static final String WHY = "too deeply";
        static final int DEPTH = depth();

        static int depth() {
            return depth() + 1;
        }
    }

    static class Allocates {
        static final String WHY = "allocates too much";
        static final long[] HUGE = new long[Integer.MAX_VALUE - 8];
    }
}
