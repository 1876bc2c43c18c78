import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Objects that escape on some paths, at merges and in loops keep their identity, contents and locks. */
public class Escapes {
    static final class Cell {
        int value;
        byte small;
        Cell next;

        Cell(int value) {
            this.value = value;
        }

        synchronized int bump() {
            return ++value;
        }
    }

    record Point(double x, double y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    record Segment(Point from, Point to) {}

    static Object published;
    static final List<Cell> kept = new ArrayList<>();

    static int publishedOnOnePath(int n) {
        Cell cell = new Cell(n);
        if (n % 3 == 0) {
            published = cell;
            ((Cell) published).value += 100;
        }
        cell.small = (byte) (n * 50);
        return cell.value + cell.small + (cell == published ? 1000 : 0);
    }

    static int aliasAtMerge(int n) {
        Cell first = new Cell(1);
        Cell chosen = n % 2 == 0 ? first : new Cell(2);
        chosen.value += 10;
        return first.value * 100 + chosen.value + (chosen == first ? 10000 : 0);
    }

    static int twoNamesAtMerge(int n) {
        Cell left = new Cell(1), right = left;
        if (n % 2 == 0) {
            left = new Cell(2);
            right = new Cell(3);
        }
        left.value += 10;
        return left.value * 100 + right.value;
    }

    static double nestedAtMerge(int n) {
        Point shared = new Point(n, 1);
        Segment segment = n % 2 == 0 ? new Segment(shared, shared) : new Segment(new Point(2, n), shared);
        return segment.from().x() + segment.to().y() + (segment.from() == segment.to() ? 0.5 : 0);
    }

    static Point summed(int n) {
        Point sum = new Point(0, 0);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
                if (j % 2 == 0) {
                    sum = sum.plus(new Point(i, j));
                }
            }
        }
        return sum;
    }

    static int swapped(int n) {
        Cell a = new Cell(1), b = new Cell(2);
        for (int i = 0; i < n; i++) {
            Cell old = a;
            a = b;
            b = i == 4 ? a : old;
            a.value += i;
        }
        return a.value * 100 + b.value;
    }

    static int chained(int n) {
        Cell head = new Cell(0);
        for (int i = 1; i <= n; i++) {
            Cell cell = new Cell(i);
            cell.next = head;
            head = cell;
        }
        int sum = 0;
        for (; head != null; head = head.next) {
            sum = sum * 3 + head.value;
        }
        return sum;
    }

    static int replacedInHolder(int n) {
        Cell holder = new Cell(0), first = new Cell(1);
        holder.next = first;
        for (int i = 0; i < n; i++) {
            holder.next.value += i;
            if (i == 2) {
                holder.next = new Cell(50);
            }
        }
        return holder.next.value * 100 + first.value;
    }

    static int escapesInLoop(int n) {
        Cell cell = new Cell(0);
        for (int i = 0; i < n; i++) {
            cell.value++;
            if (i == 3) {
                kept.add(cell);
            }
        }
        return kept.isEmpty() ? -cell.value : kept.getLast().value;
    }

    static boolean cycle(int n) {
        Cell a = new Cell(n), b = new Cell(-n);
        a.next = b;
        b.next = a;
        if (n > 3) {
            published = a;
            return ((Cell) published).next.next == a;
        }
        return a.next.next == b;
    }

    static String escapesWhileLocked(int n) {
        Cell cell = new Cell(n);
        synchronized (cell) {
            cell.bump();
            return n % 2 == 0 ? "held " + Thread.holdsLock(cell) : "free " + cell.bump();
        }
    }

    static String relocked(Cell shared, int n) {
        shared.bump();
        shared.bump();
        try {
            synchronized (shared) {
                synchronized (shared) {
                    shared.value += 6 / (n % 2);
                }
                shared.value += Thread.holdsLock(shared) ? shared.bump() : -1;
            }
        } catch (ArithmeticException e) {
            shared.value = -shared.value;
        }
        return shared.value + " " + Thread.holdsLock(shared);
    }

    static int seenByHandler(int n) {
        Cell cell = new Cell(1);
        try {
            cell.value = 2;
            cell.value = 12 / (n % 3);
            cell.value += new int[2][n - 3].length;
        } catch (ArithmeticException | NegativeArraySizeException e) {
            return -cell.value;
        }
        return cell.value;
    }

    static String boxes(int n) {
        Long sum = 0L;
        for (int i = 0; i < n; i++) {
            sum += i * 40;
        }
        Integer big = n * 60, other = n % 2 == 0 ? big : Integer.valueOf(n * 60);
        Long again = sum + 0;
        return sum + " " + (big == other) + " " + (again == sum);
    }

    static int total(int... values) {
        return values[0] + values[values.length - 1];
    }

    static String arrays(int n) {
        Object[] strings = new String[2];
        int[] numbers = {n, 2, 3};
        try {
            strings[1] = n == 2 ? new Cell(n) : "text";
            return strings[1] + " " + numbers[n] + " " + total(n, 4, 5);
        } catch (ArrayStoreException | ArrayIndexOutOfBoundsException e) {
            return e.getClass().getSimpleName();
        }
    }

    static int library(List<Integer> numbers, int n) {
        int[] counter = {0};
        IntSupplier next = () -> counter[0]++;
        int sum = 0;
        for (Iterator<Integer> each = numbers.iterator(); each.hasNext(); ) {
            sum += Optional.of(each.next()).filter(value -> value > n).map(value -> value * 2).orElse(next.getAsInt());
        }
        return sum;
    }

    public static void main(String[] args) {
        List<Integer> numbers = new ArrayList<>(List.of(1, 5, 200, 3));
        for (int n = args.length; n < 7; n++) {
            System.out.println(publishedOnOnePath(n) + " " + aliasAtMerge(n) + " " + twoNamesAtMerge(n));
            System.out.println(nestedAtMerge(n) + " " + summed(n) + " " + swapped(n) + " " + chained(n));
            System.out.println(replacedInHolder(n) + " " + escapesInLoop(n) + " " + cycle(n));
            System.out.println(escapesWhileLocked(n) + " " + seenByHandler(n) + " " + boxes(n));
            System.out.println(arrays(n) + " " + library(numbers, n) + " " + relocked((Cell) published, n));
        }
    }
}
