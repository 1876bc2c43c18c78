// Young objects that are stored, in each way, into parts of a large old space that have long been left alone.
// options: -Xmx1500m -XX:GCStressInterval=100000000
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

public class QuietOldSpace {
    static final int PARTS = 6;
    static final int SLOTS = 300_000;

    static volatile Object sink;
    static volatile Object kept;

    record Value(int number) {}

    /** Enough for a dozen scavenges. */
    static void churn() {
        for (int i = 0; i < 60_000; i++) {
            sink = new byte[32_000];
        }
    }

    public static void main(String[] args) {
        Object[][] parts = new Object[PARTS][];
        long[][] gaps = new long[PARTS + 1][];
        for (int part = 0; part < PARTS; part++) {
            gaps[part] = new long[12 << 20];
            parts[part] = new Object[SLOTS];
        }
        var atomic = new AtomicReferenceArray<Value>(SLOTS);
        gaps[PARTS] = new long[12 << 20];
        kept = gaps;
        for (int round = 0; round < 2; round++) {
            int number = round;
            churn();
            parts[0][SLOTS / 2] = new Value(number);
            System.arraycopy(new Object[] {new Value(number + 10), new Value(number + 20)}, 0, parts[1], SLOTS / 2, 2);
            atomic.getAndSet(SLOTS / 2, new Value(number + 30));
            IntStream.range(0, 4).parallel().forEach(i -> parts[2 + i / 2][SLOTS / 2 + i % 2] = new Value(number + i));
            churn();
            for (Object[] part : parts) {
                System.out.println(part[SLOTS / 2] + " " + part[SLOTS / 2 + 1]);
            }
            System.out.println(atomic.get(SLOTS / 2));
            System.gc();
        }
    }
}
