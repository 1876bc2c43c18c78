import java.nio.ByteBuffer;
import java.util.Arrays;
import support.Tally;

/** Copies, fills, comparisons and hashes, at the lengths where they change their ways. The longest go in pieces. */
public class ArraySpans {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 300, 600_001};

    static void bytes(int length) {
        byte[] array = new byte[length + 5];
        for (int i = 0; i < array.length; i++) array[i] = (byte) (i * 37 + (i >> 9));
        System.arraycopy(array, 0, array, 3, length);
        System.arraycopy(array, 5, array, 1, length);
        Tally.add(Arrays.hashCode(array));
        byte[] other = array.clone();
        Tally.add(Arrays.mismatch(array, other));
        for (int place = length; place >= 0; place -= 1 + length / 140 * (length / 1000 * 40 + 1)) {
            other[place]++;
            Tally.add(Arrays.mismatch(array, other) + Arrays.compare(array, 1, length + 1, other, 1, length + 1));
            Tally.add(ByteBuffer.wrap(array).mismatch(ByteBuffer.wrap(other)));
        }
        Arrays.fill(array, 1, length + 1, (byte) -3);
        Tally.add(array);
    }

    static void wider(int length) {
        char[] chars = new char[length + 5];
        short[] shorts = new short[length];
        int[] ints = new int[length + 5];
        long[] longs = new long[length + 5];
        double[] doubles = new double[length + 5];
        for (int i = 0; i < length; i++) {
            doubles[i] = longs[i] = ints[i] = i * 0x9e3779b9;
            chars[i] = (char) (shorts[i] = (short) ints[i]);
        }
        System.arraycopy(chars, 0, chars, 1, length);
        System.arraycopy(ints, 2, ints, 1, length);
        System.arraycopy(longs, 1, longs, 4, length);
        System.arraycopy(doubles, 1, doubles, 0, length);
        char[] otherChars = chars.clone();
        int[] otherInts = ints.clone();
        long[] otherLongs = longs.clone();
        Arrays.fill(otherChars, length / 2, length, '\u8001');
        Arrays.fill(otherInts, length / 9, length, -2);
        Arrays.fill(otherLongs, length / 9 * 8, length + 1, 1L << 40);
        int[] results = {
            Arrays.hashCode(otherChars), Arrays.hashCode(shorts.clone()), Arrays.hashCode(otherInts),
            Arrays.hashCode(otherLongs), Arrays.hashCode(doubles.clone()), Arrays.mismatch(chars, otherChars),
            Arrays.mismatch(ints, otherInts), Arrays.mismatch(longs, otherLongs),
        };
        for (int result : results) Tally.add(result);
        Arrays.fill(ints, 0x01020304);
        Tally.add(Arrays.hashCode(ints));
    }

    static void references(int length) {
        Object[] objects = new Object[length + 2];
        for (int i = 0; i < length; i++) objects[i] = i % 100;
        System.arraycopy(objects, 0, objects, 1, length);
        Integer[] numbers = Arrays.copyOf(objects.clone(), length + 1, Integer[].class);
        Tally.add(Arrays.hashCode(numbers));
        objects[length] = "no number";
        Arrays.fill(numbers, 7);
        Tally.printFailure(() -> copy(objects, 0, numbers, 0, length + 1));
        Tally.add(Arrays.hashCode(numbers));
    }

    static Object copy(Object source, int from, Object target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
        return count;
    }

    static Object copyInts(int[] source, int from, Object target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
        return count;
    }

    public static void main(String[] args) {
        for (int length : LENGTHS) {
            bytes(length);
            wider(length);
            references(length);
            Tally.print("length " + length);
        }
        int[] few = new int[4], many = new int[600_000];
        Tally.printFailure(() -> copyInts(few, 1, few, 0, 4));
        Tally.printFailure(() -> copyInts(few, 0, few, 0, -1));
        Tally.printFailure(() -> copyInts(few, Integer.MAX_VALUE, few, 0, 2));
        Tally.printFailure(() -> copyInts(few, 0, new float[4], 0, 1));
        Tally.printFailure(() -> copyInts(null, 0, few, 0, 0));
        Tally.printFailure(() -> copyInts(many, -1, many, 0, many.length));
        Tally.printFailure(() -> copyInts(many, 0, many, 1, many.length));
        Tally.printFailure(() -> {
            Arrays.fill(many, 5, many.length + 1, 0);
            return null;
        });
    }
}
