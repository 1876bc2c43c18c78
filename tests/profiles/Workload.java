import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Does things whose counts are known. The tests of profiles name its methods and their bytecode indices. */
public class Workload {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Strip(int length) implements Shape {
        public int area() {
            return length;
        }
    }

    record Dot() implements Shape {
        public int area() {
            return 1;
        }
    }

    static final int ROUNDS = 60_000;

    static int everyTenth(int i) {
        return i % 10 == 0 ? 3 : 4;
    }

    static int weekday(int i) {
        switch (i % 6) {
            case 0: return 7;
            case 1, 2: return 9;
            case 4: return 2;
            default: return i;
        }
    }

    static int area(Shape shape) {
        return shape.area();
    }

    static int apply(IntUnaryOperator operator, int i) {
        return operator.applyAsInt(i);
    }

    static int sign(int number) {
        return number < 0 ? -1 : 1;
    }

    static void copy(int[] from, int[] to, int length) {
        System.arraycopy(from, 0, to, 0, length);
    }

    /** Leaves before its last branch in three ways. */
    static int risky(int[] numbers, int i) {
        if (i % 7 == 0) {
            throw new IllegalStateException();
        }
        int number = numbers[i % 5];
        return number > 1 ? number / (i % 11) : 0;
    }

    static int survive(int[] numbers, int i) {
        try {
            return risky(numbers, i) > 1 ? 1 : risky(i % 50 == 1 ? null : numbers, i + 1);
        } catch (RuntimeException e) {
            return -1;
        }
    }

    static long work(int rounds) {
        Shape[] shapes = {new Square(2), new Square(3), new Strip(4), new Square(5), new Dot()};
        IntUnaryOperator twice = i -> 2 * i;
        IntUnaryOperator doubled = i -> i + i;
        HashMap<Object, Integer> map = new HashMap<>();
        int[] numbers = {1, 2, 30, 40};
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += everyTenth(i) + weekday(i) + area(shapes[i % 5]) + apply(i % 3 == 0 ? doubled : twice, i);
            sum += sign(i * rounds % 1000 >> 31 | i & 1) * 3 + sign(numbers[i & 3] - 50);
            copy(numbers, new int[4], i % 2 * 3);
            sum += map.merge(i % 100, 1, Integer::sum) + map.getOrDefault("key", 0);
            sum += i < 3000 ? survive(numbers, i) : 0;
        }
        return sum;
    }

    static int total(Collection<Integer> numbers) {
        int total = 0;
        for (int number : numbers) {
            total += number;
        }
        return total;
    }

    /** Only the mode that no profile is trained on passes other collections than an {@code ArrayList}. */
    static void addUp(boolean isVaried) {
        List<Integer> numbers = List.of(1, 2, 3);
        List<Collection<Integer>> all =
                List.of(new ArrayList<>(numbers), new LinkedList<>(numbers), new ArrayDeque<>(numbers), numbers);
        for (int i = 0; i < 200; i++) {
            if (total(all.get(isVaried ? i % 4 : 0)) != 6) {
                throw new AssertionError();
            }
        }
    }

    static int shared(int i) {
        return i % 4 == 0 ? Integer.toString(i).length() : 0;
    }

    static void race() throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int round = 0; round < 2; round++) {
            for (int t = 0; t < threads.length; t++) {
                threads[t] = new Thread(() -> {
                    for (int i = 0; i < 500_000; i++) {
                        shared(i);
                    }
                });
                threads[t].start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
        }
    }

    static int descend(int depth) {
        if (depth == 0) {
            System.exit(3);
        }
        return descend(depth - 1) > 0 ? 1 : 2;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 300; i++) {
            addUp(args[0].equals("race"));
        }
        System.out.println(work(args.length > 1 ? Integer.parseInt(args[1]) : ROUNDS));
        switch (args[0]) {
            case "exit" -> descend(5);
            case "race" -> race();
            case "wait" -> Thread.sleep(600_000);
            default -> {}
        }
    }
}
