// Running out of heap or stack throws an error that can be caught, again and again, on any thread.
// options: -Xmx16m -Xss512k
public class Exhaustion {
    static volatile Object[] chain;
    static int unwound;

    static int recurse(Object lock, int depth) {
        synchronized (lock) {
            try {
                return recurse(lock, depth + 1) / 2 + 1;
            } catch (StackOverflowError e) {
                if (++unwound < 100) {
                    throw e;
                }
                return depth;
            }
        }
    }

    static void exhaust() {
        for (int width : new int[] {500, 100_000}) {
            try {
                while (true) {
                    Object[] link = new Object[width];
                    link[0] = chain;
                    chain = link;
                }
            } catch (OutOfMemoryError e) {
                chain = null;
                System.out.println(e);
            }
            unwound = 0;
            Object lock = new Object();
            recurse(lock, 0);
            System.out.println(unwound + " " + Thread.holdsLock(lock));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        exhaust();
        Thread thread = new Thread(Exhaustion::exhaust);
        thread.start();
        thread.join();
    }
}
