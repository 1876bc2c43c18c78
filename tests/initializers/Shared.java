import java.util.*;

/** State that the running program could change before another class initialises. */
class Shared {
    static int count = 1;
    static final List<String> REGISTRY = new ArrayList<>();
    static final List<String> VIEW = Collections.unmodifiableList(REGISTRY);
    static final int[] OPEN = {1};
    private static final int[] ALIASED = OPEN;
    private static final int[] REWRITTEN = {1};
    private static final int[][] ROWS = {{1}};

    enum Counter {
        ONLY;

        private int hits;

        int hits() {
            return hits++;
        }
    }

    static int aliased(int index) {
        return ALIASED[index];
    }

    static int rewritten(int index) {
        return REWRITTEN[index];
    }

    static void rewrite() {
        int[] alias = REWRITTEN;
        alias[0] = 2;
    }

    static int[] row(int index) {
        return ROWS[index];
    }
}
