// options: -XX:GCStressInterval=97

/** Handlers, finally blocks and monitors on the way out, with values of every kind live across the throw. */
public class Unwinding {
    static final Object LOCK = new Object();
    static int depth;
    int count;

    static int thrower(int mode) {
        return switch (mode) {
            case 0 -> throw new IllegalArgumentException("argument");
            case 1 -> throw new Error("error");
            case 2 -> throw null;
            default -> mode;
        };
    }

    static String nested(int mode, long wide, double real) {
        int step = 1;
        try {
            try {
                step = 2;
                wide += thrower(mode);
                step = 3;
                real /= step;
            } catch (IllegalArgumentException e) {
                step += 10;
                thrower(1);
            } finally {
                step += 100;
            }
        } catch (NullPointerException | Error e) {
            return e.getClass().getSimpleName() + step + " " + wide + real;
        }
        return step + " " + wide + real;
    }

    synchronized int locked(int mode, Object other) {
        synchronized (LOCK) {
            synchronized (other) {
                synchronized (this) {
                    count++;
                    return thrower(mode);
                }
            }
        }
    }

    static synchronized int recurse(int level) {
        depth = level;
        return recurse(level + 1) + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int mode = 0; mode < 4; mode++) System.out.println(nested(mode, 1L << 40, 1.5));

        Unwinding owner = new Unwinding();
        for (Object other : new Object[] {owner, "text", new int[1], new Object(), Unwinding.class, null}) {
            for (int mode : new int[] {0, 3}) {
                try {
                    System.out.print(owner.locked(mode, other));
                } catch (RuntimeException e) {
                    System.out.print(e.getClass().getSimpleName());
                }
                System.out.println(Thread.holdsLock(owner) || Thread.holdsLock(LOCK) || other != null && Thread.holdsLock(other));
            }
        }

        Runnable work = () -> {
            for (int round = 0; round < 20000; round++) owner.locked(3, "text");
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        System.out.println(owner.count);

        for (int round = 0; round < 2; round++) {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println(depth > 1000 && !Thread.holdsLock(Unwinding.class));
            }
        }

        try {
            owner.locked(0, owner);
        } catch (IllegalArgumentException e) {
            for (int frame = 0; frame < 3; frame++) {
                StackTraceElement element = e.getStackTrace()[frame];
                System.out.println(element.getMethodName() + " " + element.getFileName() + ":" + element.getLineNumber());
            }
        }
    }
}
