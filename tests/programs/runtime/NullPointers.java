// A NullPointerException says what failed and which expression was null.
import java.util.HashMap;

public class NullPointers {
    static NullPointers none;
    static int zero;

    NullPointers next;
    NullPointers[][] grid = new NullPointers[1][];
    int[] indices = {0};
    long count;
    Error error;

    NullPointers find(StringBuilder key, Object[] rest, long limit) {
        return next;
    }

    void attempt(int which, boolean[] flags, HashMap<String, Long> map) {
        NullPointers local = next;
        switch (which) {
            case 0 -> next.count++;
            case 1 -> local.count = 2;
            case 2 -> flags[0] = true;
            case 3 -> count = map.get("absent");
            case 4 -> count = grid[indices[zero]][1].count;
            case 5 -> count = grid[zero * 2].length;
            case 6 -> find(null, null, 1).find(null, null, 2);
            case 7 -> count = new NullPointers().next.count;
            case 8 -> count = (zero == 0 ? next : none).count;
            case 9 -> count = ((NullPointers) (Object) none).hashCode();
            case 10 -> throw error;
            case 11 -> "text".contains(null);
            case 12 -> {
                synchronized (local) {
                    count++;
                }
            }
            case 13 -> {
                next = this;
                next.next.next.next.next.next.error.getCause();
            }
            default -> throw new NullPointerException();
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which <= 14; which++) {
            try {
                new NullPointers().attempt(which, null, new HashMap<>());
            } catch (NullPointerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
