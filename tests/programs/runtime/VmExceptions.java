// The exceptions that the runtime throws itself have HotSpot's types and messages.
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

public class VmExceptions {
    static Object[] subjects = {new int[3], new long[3], new String[3], new Object[] {"a", 1, "c"}, new Integer[] {1, 2, 3}, "text"};

    static void attempt(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception | OutOfMemoryError e) {
            System.out.println(e);
        }
    }

    static void copy(Object source, int from, Object target, int to, int count) {
        attempt(() -> {
            System.arraycopy(source, from, target, to, count);
            return Arrays.deepToString(new Object[] {target});
        });
    }

    public static void main(String[] args) {
        for (Object source : subjects) {
            for (Object target : subjects) {
                copy(source, 0, target, 1, 2);
            }
            for (int[] range : new int[][] {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 2, 2}, {3, 3, 0}, {2, 0, Integer.MAX_VALUE}}) {
                copy(source, range[0], source, range[1], range[2]);
            }
            copy(source, 0, null, 0, 0);
            attempt(() -> (VmExceptions) source);
            attempt(() -> (Number[]) source != null);
            attempt(() -> Array.get(source, 2));
            attempt(() -> Array.get(source, 3));
            attempt(() -> Array.getInt(source, 0));
            attempt(() -> Array.getFloat(source, 0));
            for (Object value : new Object[] {(byte) 1, 'c', 2L, true, "s", null}) {
                attempt(() -> {
                    Array.set(source, 0, value);
                    return Array.get(source, 0);
                });
            }
            attempt(() -> {
                Array.setShort(source, 0, (short) 5);
                return Array.get(source, 0);
            });
        }
        attempt(() -> new VmExceptions().clone());
        attempt(() -> new int[2][0][args.length - 1]);
        attempt(() -> new byte[Integer.MAX_VALUE - args.length]);
        attempt(() -> Array.newInstance(void.class, 1));
        attempt(() -> Array.newInstance(int.class, -1));
        attempt(() -> Array.newInstance(int.class, new int[0]));
        attempt(() -> Arrays.deepToString((Object[]) Array.newInstance(short.class, 2, 1, 2)));
        attempt(() -> ((Object[]) subjects[2])[0] = 1);
        attempt(() -> subjects[subjects.length]);
        attempt(() -> Math.pow(1 + args.length, Double.NaN) + " " + Math.pow(-1 + args.length, Double.POSITIVE_INFINITY));
        attempt(() -> Math.pow(3 + args.length, 20) + " " + Math.log(-0.0 * args.length) + " " + 7.5 % (2 + args.length));
    }
}
