import java.lang.ref.WeakReference;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/** Loads for the collector. Each returns a checksum. */
final class HeapLoads {
    private HeapLoads() {}

    record Tree(Tree left, Tree right) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    record Link(int value, Link next) {}

    /** Binary trees of every size, beside one of depth 21 that lasts. */
    static long trees() {
        int deepest = 21;
        long nodes = Tree.ofDepth(deepest + 1).size();
        Tree lasting = Tree.ofDepth(deepest);
        for (int depth = 4; depth <= deepest; depth += 4) {
            for (int i = 0; i < 1 << (deepest - depth + 4); i++) {
                nodes += Tree.ofDepth(depth).size();
            }
        }
        return nodes + lasting.size();
    }

    /** Objects that escape, and die within the next thousand allocations. */
    static long churn(int count) {
        Link[] recent = new Link[1024];
        for (int i = 0; i < count; i++) {
            recent[i & 1023] = new Link(i, null);
        }
        return sum(recent);
    }

    /** Twenty million random stores of young objects into an old array of four million. */
    static long table() {
        Link[] table = new Link[4_000_000];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 20_000_000; i++) {
            table[random.nextInt(table.length)] = new Link(i, null);
        }
        return sum(table);
    }

    /** One thread of a server: much garbage for each request, and a little that stays in a session for a while. */
    static long sessions(int seed) {
        Tree[] sessions = new Tree[10_000];
        SplittableRandom random = new SplittableRandom(seed);
        long nodes = 0;
        for (int request = 0; request < 200_000; request++) {
            nodes += Tree.ofDepth(7).size();
            sessions[random.nextInt(sessions.length)] = Tree.ofDepth(4);
        }
        return nodes + sessions[0].size();
    }

    /** Churn and passing large arrays beside a gigabyte of arrays that last. */
    static long arrays() {
        long[][] lasting = new long[8][];
        long checksum = 0;
        for (int i = 0; i < 200; i++) {
            long[] array = new long[i < lasting.length ? 16 << 20 : 2 << 20];
            java.util.Arrays.fill(array, i);
            if (i < lasting.length) {
                lasting[i] = array;
            }
            checksum += array[i] + lasting[0][i] + churn(500_000);
        }
        return checksum + lasting[lasting.length - 1][0];
    }

    /** A list of thirty million links, which only one thread at a time can trace. */
    static long list() {
        Link head = null;
        for (int i = 0; i < 30_000_000; i++) {
            head = new Link(i, head);
        }
        long sum = churn(50_000_000);
        for (; head != null; head = head.next) {
            sum += head.value;
        }
        return sum;
    }

    /** A million weak references at a time, to objects of which every other one lives. */
    static long weak() {
        long alive = 0;
        for (int round = 0; round < 10; round++) {
            WeakReference<?>[] references = new WeakReference<?>[1_000_000];
            Link[] kept = new Link[references.length / 2];
            for (int i = 0; i < references.length; i++) {
                references[i] = new WeakReference<>(kept[i / 2] = new Link(i, null));
            }
            System.gc();
            for (WeakReference<?> reference : references) {
                alive += reference.get() == null ? 0 : 1;
            }
            alive += sum(kept);
        }
        return alive;
    }

    /** Churn on one thread while five thousand others wait, twenty frames deep. */
    static long sleepers() throws InterruptedException {
        int count = 5000;
        CountDownLatch asleep = new CountDownLatch(count);
        CountDownLatch finished = new CountDownLatch(1);
        return Loads.inParallel(count + 1, index -> {
            if (index < count) {
                return sleepAtDepth(20, asleep, finished);
            }
            asleep.await();
            long checksum = churn(200_000_000);
            finished.countDown();
            return checksum;
        });
    }

    private static long sleepAtDepth(int depth, CountDownLatch asleep, CountDownLatch finished)
            throws InterruptedException {
        Tree local = Tree.ofDepth(2);
        if (depth > 0) {
            return sleepAtDepth(depth - 1, asleep, finished) + local.size();
        }
        asleep.countDown();
        finished.await();
        return local.size();
    }

    private static long sum(Link[] links) {
        long sum = 0;
        for (Link link : links) {
            sum += link == null ? 0 : link.value;
        }
        return sum;
    }
}
