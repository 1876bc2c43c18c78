import java.util.concurrent.CountDownLatch;

/** A counted loop that runs for many seconds must let the collector in, and one of many strips must get the right answer. */
public class LongLoops {
    static volatile long result;

    static long churn(long x, int from, int to) {
        for (int i = from; i < to; i++) x = (x * x + i) / (x | 3) + x / (i | 5) * 0x9E3779B97F4A7C15L;
        return x;
    }

    static long mix(long x, int from, int to) {
        for (int i = from; i < to; i++) x = x * 31 + i;
        for (int i = to; i > from; i -= 7) x = x * 33 ^ i;
        return x;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int turns : new int[] {0, 3, 4095, 4096, 4097, 8195, 100_000}) {
            System.out.println(mix(1, -5, turns - 5) + " " + mix(2, Integer.MAX_VALUE - turns, Integer.MAX_VALUE));
        }
        CountDownLatch started = new CountDownLatch(2);
        for (int from : new int[] {0, Integer.MIN_VALUE}) {
            Thread.ofPlatform().daemon().start(() -> {
                started.countDown();
                result = churn(args.length, from, Integer.MAX_VALUE) | 1;
            });
        }
        started.await();
        for (int i = 0; i < 3; i++) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println(result == 0 ? "collected while the loops ran" : "waited for a loop");
    }
}
