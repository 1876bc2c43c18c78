import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Loops that are vectorised, at every length and start, on arrays that overlap or are too short. */
public class ArrayLoops {
    static void addScaled(double[] target, double[] source, double factor, int from, int to) {
        for (int i = from; i < to; i++) target[i] += factor * source[i] / 3;
    }

    static void smooth(double[] target, double[] source, int from, int to) {
        for (int i = from; i < to; i++) target[i] = source[i - 1] - source[i + 1];
    }

    static int dot(int[] first, int[] second, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += first[i] * second[i];
        return sum;
    }

    static void mix(int[] target, int[] source, int count, int from, int to) {
        for (int i = from; i < to; i++) target[i + 2] = (source[i] >> count ^ 7 - source[i] << 33) >>> 1;
    }

    static long total(long[] values, int from, int to) {
        long sum = 1;
        for (int i = from; i < to; i++) {
            values[i] *= 0x9e3779b97f4a7c15L;
            sum += values[i];
        }
        return sum;
    }

    static void copy(byte[] target, byte[] source, int from, int to) {
        for (int i = from; i < to; i++) target[i + 1] = source[i];
    }

    static void increment(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) bytes[i] = (byte) (bytes[i] + 100 >> 1);
    }

    static double[] doubles(int length, IntToDoubleFunction element) {
        double[] values = new double[length];
        Arrays.setAll(values, element);
        return values;
    }

    static long hash;

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (ArrayIndexOutOfBoundsException e) {
            hash = hash * 31 + e.getMessage().hashCode();
        }
    }

    static void check(int length, int from, int to, boolean overlap) {
        double[] a = doubles(length, i -> i == 70 ? Double.NaN : 1.0 / (i + 1));
        double[] b = overlap ? a : doubles(length * 3 / 4, i -> i * i);
        int[] c = Arrays.stream(a).mapToInt(value -> Double.hashCode(value)).toArray();
        int[] d = overlap ? c : Arrays.copyOf(c, length * 3 / 4);
        long[] e = Arrays.stream(c).asLongStream().toArray();
        byte[] f = Arrays.toString(c).getBytes(), g = overlap ? f : Arrays.copyOf(f, length);
        char[] h = new char[length];
        attempt(() -> addScaled(a, b, 0.1, from, to));
        attempt(() -> smooth(a, b, from, to));
        attempt(() -> hash += dot(c, d, from, to));
        attempt(() -> mix(c, d, length, from, to));
        attempt(() -> hash += total(e, from, to));
        attempt(() -> copy(f, g, from, to));
        attempt(() -> increment(f, from, to));
        Arrays.fill(h, length / 7, length, (char) -length);
        hash = hash * 31 + Arrays.deepHashCode(new Object[] {a, c, e, f, h});
    }

    public static void main(String[] args) {
        for (int length = 0; length < 150; length++) {
            for (int from : new int[] {Integer.MIN_VALUE, -1, 0, 1, 5, Integer.MAX_VALUE - 1}) {
                for (int to : new int[] {Integer.MIN_VALUE, length / 2, length - 2, length, Integer.MAX_VALUE}) {
                    check(length, from, to, false);
                    check(length, from, to, true);
                }
            }
            System.out.println(length + " " + hash);
        }
    }
}
