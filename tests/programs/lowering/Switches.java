// options: -XX:GCStressInterval=3

/** Switches that become chains, tables and searches, with keys at the ends of the range. */
public class Switches {
    static int[] keys = {Integer.MIN_VALUE, Integer.MIN_VALUE + 1, Integer.MIN_VALUE + 4, -1000, -3, -2, -1, 0, 1, 2, 3,
        4, 5, 6, 7, 100, 101, 102, 103, 104, 5000, Integer.MAX_VALUE - 3, Integer.MAX_VALUE - 1, Integer.MAX_VALUE};

    static int chain(int key) {
        return switch (key) {
            case -1 -> 1;
            case Integer.MAX_VALUE -> 2;
            default -> 0;
        };
    }

    @SuppressWarnings("fallthrough")
    static int table(int key) {
        int sum = 0;
        switch (key) {
            case -2: sum += 1;
            case -1: sum += 2; break;
            case 1, 3: sum += 4;
            default: sum += 8;
            case 6: sum += 16;
        }
        return sum;
    }

    static int search(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case Integer.MIN_VALUE + 1 -> 2;
            case Integer.MIN_VALUE + 2, Integer.MIN_VALUE + 3 -> 3;
            case -1000 -> 4;
            case 100, 102 -> 5;
            case 101, 103 -> 6;
            case 5000 -> 7;
            case Integer.MAX_VALUE - 3, Integer.MAX_VALUE - 2 -> 8;
            case Integer.MAX_VALUE - 1 -> 9;
            case Integer.MAX_VALUE -> 10;
            default -> 0;
        };
    }

    /** Edges that carry references, back to a loop's header and out of it. */
    static String inLoop(String first, String second) {
        for (int key : keys) {
            switch (key) {
                case 0, 2 -> first += key;
                case 1 -> { continue; }
                case 3, 5 -> second = first;
                case 4 -> first = second + first;
                case 7 -> { return first + second; }
                default -> { }
            }
            second += '.';
        }
        return null;
    }

    public static void main(String[] args) {
        for (int key : keys) System.out.println(key + ": " + chain(key) + " " + table(key) + " " + search(key));
        System.out.println(inLoop("a", "b"));
    }
}
