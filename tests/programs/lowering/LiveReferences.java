// options: -XX:GCStressInterval=3

/** References that are live across each kind of safepoint. Under collector stress, every one of them moves. */
public class LiveReferences {
    static final class Cell {
        int value;
        Cell next;

        Cell(int value, Cell next) {
            this.value = value;
            this.next = next;
        }
    }

    static class Late {
        static final Cell CELL = new Cell(System.nanoTime() == 0 ? 0 : 77, null);
    }

    static Cell root = new Cell(0, null);
    static volatile Cell published;
    static volatile boolean stop;

    static int churn(int depth) {
        Cell cell = new Cell(depth, null);
        return depth == 0 ? 0 : churn(depth - 1) + cell.value;
    }

    /** The loop's parameters change places at each turn. */
    static int rotate(int turns) {
        Cell a = new Cell(1, null), b = new Cell(2, null), c = new Cell(3, null), untouched = new Cell(4, null);
        for (int turn = 0; turn < turns; turn++) {
            Cell first = a;
            a = b;
            b = turn % 3 == 0 ? new Cell(c.value + 1, first) : c;
            c = first;
            if (turn % 5 == 0) churn(3);
        }
        return a.value * 1000000 + b.value * 1000 + c.value + untouched.value;
    }

    static int throughHandler(int mode, int[] array) {
        Cell before = new Cell(1, null), changed = before;
        try {
            changed = new Cell(2, before);
            array[mode] = 10 / mode;
            changed = new Cell(3, changed);
            if (churn(mode) == 1) throw new IllegalStateException();
            changed = new Cell(4, changed);
        } catch (ArithmeticException | IllegalStateException | IndexOutOfBoundsException e) {
            churn(2);
        }
        return before.value + 10 * changed.value + 100 * changed.next.value;
    }

    /** Each store makes an older object point to a newer one. */
    static int barriers() {
        Cell old = new Cell(1, null);
        Cell[] large = new Cell[20000];
        System.gc();
        old.next = new Cell(2, null);
        large[19999] = new Cell(3, null);
        root.next = new Cell(4, null);
        published = new Cell(5, null);
        Cell outer = new Cell(6, null);
        churn(200);
        outer.next = new Cell(7, null);
        churn(200);
        return old.next.value + large[19999].value + root.next.value + published.value + outer.next.value;
    }

    /** Only a poll can stop this loop for the other thread's collections. */
    static int spin() throws InterruptedException {
        Cell cell = new Cell(5, new Cell(6, null)), unused = new Cell(7, null);
        cell.next.next = cell;
        Thread collector = new Thread(() -> {
            for (int round = 0; round < 5; round++) System.gc();
            stop = true;
        });
        collector.start();
        Cell walker = cell;
        while (!stop || walker != cell) walker = walker.next;
        collector.join();
        return walker.value + walker.next.value + unused.value;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(rotate(200 + args.length));
        for (int mode = 0; mode < 4; mode++) System.out.println(throughHandler(mode, new int[3]));
        System.out.println(barriers());
        Cell beforeInitializer = new Cell(args.length, null);
        System.out.println(Late.CELL.value + beforeInitializer.value);
        System.out.println(spin());
    }
}
