// Weak, soft and phantom references, cleaners, finalisers, and the weak string pool.
// options: -Xmx64m
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

public class References {
    static volatile Object strong;

    static final class Mortal {
        static final CountDownLatch FINALIZED = new CountDownLatch(1);
        final int[] contents = {7};

        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            strong = this;
            FINALIZED.countDown();
        }
    }

    static void resurrect() throws InterruptedException {
        strong = new Mortal();
        WeakReference<Object> weak = new WeakReference<>(strong);
        PhantomReference<Object> phantom = new PhantomReference<>(strong, null);
        strong = null;
        System.gc();
        Mortal.FINALIZED.await();
        System.out.println("resurrected: " + ((Mortal) strong).contents[0] + " " + weak.get() + " " + phantom.refersTo(strong));
        strong = null;
        while (!phantom.refersTo(null)) {
            System.gc();
        }
        System.out.println("finalised once: " + strong);
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        CountDownLatch cleaned = new CountDownLatch(1);
        strong = new Object();
        WeakReference<Object> weak = new WeakReference<>(strong, queue);
        PhantomReference<Object> phantom = new PhantomReference<>(strong, queue);
        Cleaner.create().register(strong, cleaned::countDown);
        System.gc();
        System.out.println("kept: " + (weak.get() == strong) + " " + phantom.refersTo(strong) + " " + queue.poll());

        strong = null;
        System.gc();
        List<Reference<?>> queued = List.of(queue.remove(), queue.remove());
        System.out.println("cleared: " + weak.get() + " " + phantom.refersTo(null));
        System.out.println("queued: " + queued.contains(weak) + " " + queued.contains(phantom));
        cleaned.await();
        resurrect();

        WeakReference<Object> young = new WeakReference<>(new Object());
        while (young.get() != null) {
            strong = new byte[10_000];
        }
        System.out.println("cleared by allocation alone");

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            cache.add(new SoftReference<>(new byte[4 << 20]));
        }
        System.out.println("soft references gave way: " + cache.getFirst().refersTo(null));

        String computed = "interned" + args.length;
        System.out.println("literal: " + (computed.intern() == "interned0"));
        String[] pooled = new String[500];
        for (int i = 0; i < 2000; i++) {
            pooled[i % 500] = ("name" + i).intern();
        }
        System.gc();
        System.out.println("pooled: " + (("name" + (1999 + args.length)).intern() == pooled[499]));
        WeakReference<String> unused = new WeakReference<>(("unused" + args.length).intern());
        System.gc();
        System.out.println("dropped from the pool: " + unused.get());
    }
}
