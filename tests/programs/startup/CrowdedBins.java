import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keys that compare to their own class are ordered within a bin, which shows in the order of iteration. */
public class CrowdedBins {
    record Key(int value) implements Comparable<Key> {
        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public int compareTo(Key other) {
            return Integer.compare(value, other.value);
        }
    }

    public static void main(String[] args) {
        fill(new HashMap<>());
        fill(new ConcurrentHashMap<>());
    }

    static void fill(Map<Key, Integer> map) {
        for (int i = 0; i < 40; i++) {
            map.put(new Key(i * 17 % 41), i);
        }
        System.out.println(map.values());
    }
}
