import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Fields, statics and elements of every type, plain and volatile; atomics; and arrays of every size. */
public class Memory {
    boolean z; byte b; char c; short s; int i; long j; float f; double d; Object o;
    volatile boolean vz; volatile byte vb; volatile char vc; volatile short vs; volatile int vi; volatile long vj;
    volatile float vf; volatile double vd; volatile Object vo;
    static byte sb; static char sc; static long sj; static volatile short svs; static volatile double svd;

    static Memory shared;
    static int minusOne = -1;

    void fill(int n) {
        z = vz = n < 0; b = vb = sb = (byte) n; c = vc = sc = (char) n; s = vs = svs = (short) n; i = vi = n;
        j = vj = sj = (long) n << 20; f = vf = n / 3f; d = vd = svd = n / 3.0; o = vo = "o" + n;
    }

    @Override
    public String toString() {
        return "" + z + b + (int) c + s + i + j + f + d + o + " " + vz + vb + (int) vc + vs + vi + vj + vf + vd + vo
            + " " + sb + (int) sc + sj + svs + svd;
    }

    static void elements(int n, int length) {
        boolean[] z = new boolean[length]; byte[] b = new byte[length]; char[] c = new char[length];
        short[] s = new short[length]; int[] i = new int[length]; long[] j = new long[length];
        float[] f = new float[length]; double[] d = new double[length]; Object[] o = new Object[length];
        int at = length - 2;
        z[at] = true; b[at] = (byte) n; c[at] = (char) n; s[at] = (short) n; i[at] = n; j[at] = n; f[at] = n; d[at] = n;
        o[at] = n;
        for (int k = 0; k < length; k++) {
            System.out.println("" + z[k] + b[k] + (int) c[k] + s[k] + i[k] + j[k] + f[k] + d[k] + o[k]);
        }
    }

    /** Dirties the memory that later allocations get, and counts what they fail to zero. */
    static int dirt() {
        int found = 0;
        for (int round = 0; round < 100; round++) {
            for (int length = 0; length < 300; length++) {
                byte[][] arrays = {new byte[length], new byte[5], new byte[130], new byte[1000]};
                for (byte[] array : arrays) {
                    for (byte element : array) found += element;
                    Arrays.fill(array, (byte) 1);
                }
            }
        }
        return found;
    }

    static void fails(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (NullPointerException | OutOfMemoryError e) {
            System.out.println(e.getClass());
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        shared = new Memory();
        System.out.println(shared);
        for (int n : new int[] {-1, 0x8080, 0x12345678}) {
            shared.fill(n);
            System.out.println(shared);
            elements(n, 3);
        }
        System.out.println(dirt());

        AtomicInteger integer = new AtomicInteger(5);
        AtomicLong wide = new AtomicLong(1L << 40);
        AtomicReference<Object> reference = new AtomicReference<>(shared);
        System.out.println(integer.getAndAdd(-7) + " " + integer.compareAndSet(5, 1) + integer.compareAndSet(-2, 1));
        System.out.println(wide.getAndSet(3) + " " + wide.compareAndExchange(3, -1) + wide.incrementAndGet());
        System.out.println(reference.compareAndSet(shared, new StringBuilder("new")) + " " + reference.getAndSet(null));

        long[][][] cube = new long[2][3][];
        System.out.println(Arrays.deepToString(cube) + Arrays.deepToString(new int[2][0][3]));
        fails(() -> cube[minusOne] = null);
        fails(() -> cube[1][3] = null);
        fails(() -> cube[1][2][0]++);
        fails(() -> shared.o = new char[minusOne]);
        fails(() -> shared.o = new char[0][minusOne]);
        fails(() -> shared.o = Array.newInstance(String.class, minusOne));
        fails(() -> shared.o = new long[Integer.MAX_VALUE]);
    }
}
