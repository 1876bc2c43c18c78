import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** What the generated methods use, and the inputs that they are tried with. */
class Support {
    static class Cell {
        int n;
        byte b;
        long w;
        Cell next;
        Cell(int n) { this.n = n; }
        int get(int k) { return n + k; }
    }

    static class Twice extends Cell {
        Twice(int n) { super(n); }
        @Override int get(int k) { return n++ * 2 - k; }
    }

    static final class Thrower extends Twice {
        Thrower(int n) { super(n); }
        @Override synchronized int get(int k) { if (k > n) throw new IllegalStateException(); return b; }
    }

    interface Shape { default int area(int k) { return k + 1; } }
    interface Marked extends Shape { @Override default int area(int k) { return total++ ^ k; } }
    static class First implements Shape {}
    static class Second extends First { @Override public int area(int k) { return super.area(k) * 3; } }
    static class Third extends Second implements Marked {}
    static class Fourth extends Third { @Override public int area(int k) { return super.area(100 / k); } }
    static final class Fifth extends Fourth { @Override public int area(int k) { return k < 0 ? super.area(k) : 5; } }
    static final class Aside extends First implements Marked {}

    record Pair(int left, long right) {
        Pair shift(int by) { return new Pair(left + by, right ^ by); }
    }

    @SuppressWarnings("serial")
    static final class Signal extends RuntimeException {
        final int value;
        Signal(int value) { super(null, null, false, false); this.value = value; }
    }

    /** The inputs that most methods leave alone. */
    static final class More {
        final byte[] bytes, otherBytes;
        final char[] chars;
        final short[] shorts;
        final long[] longs;
        final float[] floats;
        final double[] doubles, otherDoubles;
        final int[][] grid;
        final Object[] objects;
        final List<Integer> list = new ArrayList<>();
        final String text;
        int size;
        boolean flag;
        volatile int shared;

        More(int round, int length, int[] x, int[] y) {
            bytes = new byte[length];
            otherBytes = round % 5 == 0 ? bytes : new byte[length + 2];
            chars = new char[length];
            shorts = new short[length + 1];
            longs = new long[length];
            floats = new float[length];
            doubles = new double[length];
            otherDoubles = round % 5 == 1 ? doubles : new double[length + 1];
            for (int i = 0; i < length; i++) {
                int number = number(round + i) * (i + 1);
                bytes[i] = (byte) number;
                chars[i] = (char) (number * 129);
                shorts[i] = (short) (number * 1025);
                longs[i] = (long) number * number(i);
                floats[i] = number / 3f;
                doubles[i] = round % 4 == 0 ? number / (double) number(i) : -number / 7.0;
                if (i < 6) list.add(number);
            }
            grid = new int[][] {x, y, round % 9 == 0 ? null : new int[length]};
            objects = round % 6 == 0 ? new Twice[length] : new Object[length + 1];
            text = NAMES[round % 7];
            size = length - round % 3 + 1;
            flag = round % 5 < 2;
        }

        int hash() {
            int hash = Arrays.hashCode(bytes) + 3 * Arrays.hashCode(otherBytes) + 5 * Arrays.hashCode(chars);
            hash += 7 * Arrays.hashCode(shorts) + 9 * Arrays.hashCode(longs) + 11 * Arrays.hashCode(floats);
            hash += 13 * Arrays.hashCode(doubles) + 15 * Arrays.hashCode(otherDoubles);
            for (int[] row : grid) hash = hash * 31 + Arrays.hashCode(row);
            for (Object object : objects) hash = hash * 31 + (object instanceof Cell cell ? cell.n : 0);
            return hash + shared + (flag ? 1 : 0);
        }
    }

    static final int[] NUMBERS = {0, 1, -1, 2, 3, 7, 8, 100, Integer.MAX_VALUE, Integer.MIN_VALUE, -128, 65535, 5};
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 6, 33, 4, 5, 70};
    static final String[] NAMES = {"Aa", "BB", "", "some longer text", "\u20ac5", "caf\u00e9", "x", null};
    static final Signal SHARED = new Signal(-1);
    static int total;
    static Cell kept;
    static IntUnaryOperator hidden = k -> k;

    static int number(int k) { return NUMBERS[k % NUMBERS.length]; }
    static boolean isIn(int i, int n) { return i >= 0 && i < n; }
    static int sum(int... terms) { int sum = 0; for (int term : terms) sum += term; return sum; }
    static int checked(int k, int most) { if (k > most) throw new Signal(k); return k; }
    static int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }
    static int twice(IntUnaryOperator step, int k) { return step.applyAsInt(step.applyAsInt(k)); }
    static void repeat(int times, IntConsumer action) { for (int i = 0; i < times; i++) action.accept(i); }
    static Cell pick(int k, Cell c) { return (k & 7) == 6 ? null : (k & 1) == 1 ? c : new Twice(k); }
    static Cell cell(int k) { return k % 23 == 22 ? null : k % 5 < 2 ? new Cell(k % 9) : k % 5 < 4 ? new Twice(k % 9) : new Thrower(k); }

    /** Changes the cell and those behind it, in a way that cannot be inlined away. */
    static void opaque(Cell cell) {
        if (cell != null && total++ % 4 != 0) {
            cell.n = hidden.applyAsInt(cell.n + 1);
            opaque(cell.next);
        }
    }

    static Shape shape(int k) {
        return switch (k & 7) {
            case 0 -> new First();
            case 1 -> new Second();
            case 2 -> new Third();
            case 3 -> new Fourth();
            case 4 -> new Fifth();
            case 5 -> new Aside();
            default -> new Shape() {};
        };
    }

    static int hash(RuntimeException e) {
        return e.getClass().getName().length() + (e instanceof ArrayIndexOutOfBoundsException ? e.getMessage().hashCode() : 0);
    }

    static long hash(Cell cell) { return cell == null ? 0 : cell.n + 31 * cell.b + cell.w + (cell.next == null ? 0 : cell.next.n); }

    interface Case { long run(int a, int b, long w, double d, int[] x, int[] y, Cell p, Cell q, More m); }

    /** Every other round has small numbers, with which a method more often runs to its end. */
    static void test(String name, Case body) {
        long hash = total = 0;
        kept = null;
        for (int round = 0; round < 338; round++) {
            int length = LENGTHS[round % LENGTHS.length];
            int[] x = new int[length];
            for (int i = 0; i < length; i++) x[i] = number(i + round / 3);
            int[] y = round % 3 == 0 ? x : round % 31 == 0 ? null : new int[round % 7 == 0 ? 9 : length + round % 4];
            if (round % 37 == 0) x = null;
            Cell p = cell(round), q = round % 4 == 0 ? p : cell(round / 4);
            int a = round % 2 == 0 ? number(round / 2) : round / 2 % 4, b = round % 2 == 0 ? number(round / 26) : round / 8 % 6;
            More more = new More(round, length, x, y);
            try {
                hash = hash * 31 + body.run(a, b, (long) a * b * round + 1, a / (double) b, x, y, p, q, more);
            } catch (RuntimeException e) {
                hash = hash * 31 + hash(e);
            }
            hash += total + more.hash() + hash(p) + 3 * hash(q) + 5 * hash(kept);
        }
        System.out.println(name + " " + hash);
    }
}
