// Structures that are large enough for several threads to collect, and threads that sleep through many collections.
// options: -XX:ParallelGCThreads=3 -XX:GCStressInterval=60000
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

public class LargeHeaps {
    static volatile Object sink;

    record Link(int value, Link next) {}

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes * 256; i++) {
            sink = new byte[4096];
        }
    }

    static void listsAndTables() {
        Link list = null;
        Link[] table = new Link[100_000];
        int[] hashes = new int[table.length];
        WeakReference<?>[] references = new WeakReference<?>[table.length];
        for (int i = 0; i < 3 * table.length; i++) {
            int index = (int) (i * 7919L % table.length);
            list = new Link(i, list);
            table[index] = new Link(index, null);
            references[index] = new WeakReference<>(index % 2 == 0 ? table[index] : new Link(index, null));
            hashes[index] = System.identityHashCode(table[index]);
        }
        System.gc();
        long sum = 0;
        for (; list != null; list = list.next) {
            sum = sum * 31 + list.value;
        }
        int sound = 0;
        for (int i = 0; i < table.length; i++) {
            boolean isSame = table[i].value == i && hashes[i] == System.identityHashCode(table[i]);
            sound += isSame && references[i].get() == (i % 2 == 0 ? table[i] : null) ? 1 : 0;
        }
        System.out.println(sum + " " + sound);
    }

    /** Each thread's stack grows old while it sleeps, and gets a young object again whenever it wakes. */
    static void sleepers() throws InterruptedException {
        int count = 50;
        int rounds = 3;
        Semaphore asleep = new Semaphore(0);
        Semaphore[] alarms = {new Semaphore(0), new Semaphore(0), new Semaphore(0)};
        int[] sums = new int[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            new Thread(() -> {
                Link links = null;
                for (int round = 0; round < rounds; round++) {
                    links = new Link(index + round, links);
                    asleep.release();
                    alarms[round].acquireUninterruptibly();
                }
                sums[index] = links.value + links.next.value + links.next.next.value;
                asleep.release();
            }).start();
        }
        for (Semaphore alarm : alarms) {
            asleep.acquire(count);
            churn(100);
            alarm.release(count);
        }
        asleep.acquire(count);
        System.out.println(java.util.Arrays.toString(sums));
    }

    public static void main(String[] args) throws InterruptedException {
        sleepers();
        listsAndTables();
    }
}
