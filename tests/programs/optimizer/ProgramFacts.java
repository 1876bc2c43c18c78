import java.util.Arrays;

/** What is concluded from all stores to a field, or all calls of a method, holds at every moment. */
public class ProgramFacts {
    static final class Table {
        int[] counts = new int[16];
        int[] reflected = new int[16];
        int state;
        final int early = peek();

        int peek() {
            return state;
        }

        void advance() {
            state = 3;
        }
    }

    abstract static class Base {
        final boolean sawNull = isUnset();

        abstract boolean isUnset();
    }

    static final class Derived extends Base {
        final Object own = new Object();

        @Override
        boolean isUnset() {
            return own == null;
        }
    }

    static final class Early {
        static final int SEEN = Reader.length();
        static final int[] NUMBERS = new int[5];

        static {
            System.out.println("Early " + SEEN);
        }
    }

    static final class Reader {
        static int length() {
            return Early.NUMBERS == null ? -1 : Early.NUMBERS.length;
        }
    }

    static final class Lazy {
        static int value = 4;

        static {
            System.out.println("Lazy");
        }
    }

    static final class Broken {
        static int value = Integer.parseInt(System.getProperty("absent", "no number"));
    }

    static int lazy(int depth) {
        return depth > 0 ? lazy(depth - 1) : Lazy.value;
    }

    static int broken(int depth) {
        return depth > 0 ? broken(depth - 1) : Broken.value;
    }

    record Pair(int[] first, long[] second, Object[] third) {}

    /** Several objects in a row, from memory that held something else before. */
    static long freshMemory(int n) {
        Pair[] kept = new Pair[64];
        long sum = 0;
        for (int i = 0; i < n; i++) {
            Pair pair = kept[i % 64] = new Pair(new int[] {i, 0, 1}, new long[3], new Object[] {null, "x"});
            int[] sized = new int[i % 150];
            sum += pair.first()[1] + pair.second()[i % 3] + (pair.third()[0] == null ? 0 : 1);
            for (int number : sized) {
                sum += number;
            }
            Arrays.fill(sized, -1);
            Arrays.fill(pair.second(), -1);
            pair.first()[1] = -1;
        }
        return sum + kept[7].first()[0];
    }

    public static void main(String[] args) throws Exception {
        Table table = new Table();
        table.advance();
        Table.class.getDeclaredField("reflected").set(table, new int[2]);
        System.out.println(table.early + " " + table.peek() + " " + table.counts.length + " " + table.reflected.length);
        System.out.println(Reader.length() + " " + new Derived().sawNull + " " + new Derived().isUnset());

        if (args.length > 0) {
            System.out.println(Lazy.value + lazy(2));
        }
        System.out.println("before Lazy");
        System.out.println(lazy(3));
        try {
            System.out.println(Broken.value);
        } catch (ExceptionInInitializerError first) {
            try {
                System.out.println(broken(3));
            } catch (NoClassDefFoundError second) {
                System.out.println(second.getMessage());
            }
        }
        System.out.println(freshMemory(100_000));
        for (int from = -1; from < 5; from++) {
            for (int to = 0; to < 6; to += 2) {
                try {
                    System.out.println(Arrays.toString(Arrays.copyOfRange(new byte[] {1, 2, 3}, from, to).clone()));
                } catch (RuntimeException e) {
                    System.out.println(e);
                }
            }
        }
    }
}
