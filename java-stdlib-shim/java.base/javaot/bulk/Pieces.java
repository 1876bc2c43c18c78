package javaot.bulk;

/** Hands a long range to a stub in pieces, with a safepoint after each: no thread can be stopped inside a stub. */
public final class Pieces {
    /** The most elements that a stub gets at once. The slowest stubs take half a millisecond for them. */
    public static final int SIZE = 1 << 18;

    /** Gives how many leading elements of a piece it has dealt with. */
    public interface Scan {
        int run(int start, int count);
    }

    /** Gives the value after a piece. */
    public interface Fold {
        int run(int value, int start, int count);
    }

    private Pieces() {}

    /** Goes on until a piece falls short, and gives how many elements were dealt with. */
    public static int scan(int count, Scan scan) {
        int done = 0, step;
        do {
            step = scan.run(done, Math.min(count - done, SIZE));
            done += step;
            poll();
        } while (step == SIZE && done < count);
        return done;
    }

    public static int fold(int count, int initial, Fold fold) {
        int value = initial;
        for (int left = count; left > 0; left -= SIZE) {
            value = fold.run(value, count - left, Math.min(left, SIZE));
            poll();
        }
        return value;
    }

    /** The optimiser takes the polls out of counted loops. */
    public static native void poll();
}
