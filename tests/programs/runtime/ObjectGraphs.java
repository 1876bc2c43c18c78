// Shapes that the collector treats differently must all survive it: young, old, large, hashed and reached from statics.
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

public class ObjectGraphs {
    static final Object[] BUILT_EARLY = new Object[16];
    static volatile Object sink;

    record Tree(Tree left, Tree right, int value) {
        static Tree of(int depth) {
            return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1), depth);
        }

        int sum() {
            return value + (left == null ? 0 : left.sum() + right.sum());
        }
    }

    /** Its references lie too far in for an inline map. */
    static class Padding {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q;
        int r;
    }

    static final class Wide extends Padding implements Cloneable {
        Object first = "first" + a;
        Tree second = Tree.of(3);

        Wide copy() throws CloneNotSupportedException {
            return (Wide) clone();
        }
    }

    static void churn() {
        for (int i = 0; i < 600; i++) {
            sink = new byte[8000];
        }
    }

    public static void main(String[] args) throws Exception {
        Tree tree = Tree.of(11);
        Wide wide = new Wide();
        Object[] large = new Object[300_000];
        Map<Object, Integer> hashes = new IdentityHashMap<>();
        List<Object> doomed = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            List<Object> born = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                doomed.add(new int[i]);
                born.add(i % 2 == 0 ? new Object() : new byte[i]);
                large[(round * 100 + i) * 373] = new int[] {round, i};
            }
            BUILT_EARLY[round] = Tree.of(round + 1);
            // Some are hashed while young, and some only once they are old.
            if (round % 2 == 0) {
                System.gc();
            }
            born.forEach(object -> hashes.put(object, object.hashCode()));
            churn();
            if (round % 3 == 2) {
                doomed.clear();
            }
            wide = wide.copy();
            large = large.clone();
        }
        System.gc();

        long sum = 0;
        for (Object element : large) {
            sum += element instanceof int[] pair ? pair[0] * 1000 + pair[1] : 0;
        }
        for (Object element : BUILT_EARLY) {
            sum += element instanceof Tree small ? small.sum() : 0;
        }
        System.out.println(sum + " " + tree.sum() + " " + wide.first + " " + wide.second.sum());
        int stable = 0;
        for (Object object : hashes.keySet()) {
            stable += hashes.get(object) == System.identityHashCode(object) ? 1 : 0;
        }
        System.out.println(stable + " hashes are stable");

        Class<?> type = Wide.class;
        for (int i = 0; i < 4; i++) {
            Object array = Array.newInstance(type, 1);
            type = array.getClass();
            String name = type.getName();
            churn();
            System.out.println(name + " " + (name == type.getName()) + " " + (type.getComponentType().arrayType() == type)
                    + " " + (array instanceof Cloneable[][]) + " " + (array instanceof Padding[][][]) + " " + type.getModifiers());
        }
    }
}
