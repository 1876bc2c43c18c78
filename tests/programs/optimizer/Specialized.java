import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Methods that are compiled again for their lambdas, and streams that become loops, do what the general code does. */
public class Specialized {
    record Item(String name, int size) {}

    static final Comparator<Item> BY_SIZE = Comparator.comparingInt(Item::size);

    static final class Holder {
        IntUnaryOperator step = n -> n + 1;

        int run(int depth) {
            int sum = 0;
            for (int i = 0; i < depth; i++) {
                sum += step.applyAsInt(run(depth - 1));
                step = n -> n - 3;
            }
            return sum;
        }
    }

    /** Each level wraps the function once more. */
    static int wrapping(IntUnaryOperator function, int depth) {
        int sum = 0;
        for (int i = 0; i < 2; i++) {
            sum += function.applyAsInt(i) + (depth == 0 ? 0 : wrapping(function.andThen(n -> n * 2 + 1), depth - 1));
        }
        return sum;
    }

    static int digest(List<Item> items) {
        return items.stream().mapToInt(item -> item.name().hashCode() ^ item.size()).reduce(0, (a, b) -> a * 31 + b);
    }

    static void sorts(ArrayList<Item> items, int pivot) {
        items.sort(BY_SIZE);
        System.out.println(digest(items));
        items.sort(Comparator.comparing(Item::name).thenComparing(BY_SIZE.reversed()));
        System.out.println(digest(items));
        try {
            Arrays.sort(items.toArray(new Item[0]), (a, b) -> 1000 / (a.size() - pivot) - 1000 / (b.size() - pivot));
        } catch (ArithmeticException e) {
            for (StackTraceElement frame : Arrays.copyOf(e.getStackTrace(), 5)) {
                System.out.println(frame.getMethodName() + ":" + frame.getLineNumber());
            }
        }
    }

    static void streams(ArrayList<Item> items, int n) {
        System.out.println(IntStream.range(0, n).filter(i -> i % 3 != 0).map(i -> i * i).sum());
        System.out.println(items.stream().filter(item -> item.size() > n).mapToLong(Item::size).sum());
        System.out.println(items.stream().map(Item::name).anyMatch(name -> name.length() > n));
        IntStream used = IntStream.range(0, n);
        try {
            System.out.println(used.count() + used.count());
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        ArrayList<Item> items = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            items.add(new Item("item" + random.nextInt(90), random.nextInt(200)));
        }
        sorts(items, items.get(250).size());
        for (int n = args.length; n < 12; n += 5) {
            streams(items, n);
        }
        System.out.println(wrapping(n -> n + 2, 8) + " " + new Holder().run(4));
    }
}
