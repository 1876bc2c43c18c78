// options: -XX:GCStressInterval=50
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

public class Bridge {
    private float scale = 1.5f;

    static native int registered(int value);
    static native double many(byte b, char c, short s, int i, long l, boolean z, float f,
            double d1, double d2, double d3, double d4, double d5, double d6, double d7, float last);
    static native String over_loaded(String text);
    static native int[] over_loaded(int[] numbers);
    static native void transfer(byte[] from, byte[] to);
    synchronized native Object callBack(int depth);
    static native void fail() throws IOException;
    static native ByteBuffer buffer();
    static native void runThread();
    static native void absent(long[] values, String name);

    String visit(int depth, float half, Bridge made) {
        int[] kept = {depth};
        System.gc();
        return (depth == 0 ? "" : callBack(depth - 1)) + " " + kept[0] + ":" + half * made.scale;
    }

    static void failInJava() {
        throw new IllegalStateException();
    }

    static void greet(int status) {
        System.gc();
        System.out.println(Thread.currentThread().getName() + " was detached: " + status);
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
        System.loadLibrary("bridge");
        System.out.println(registered(4) + " " + many((byte) -1, 'a', (short) -3, 4, 1L << 33, true, 0.5f, 1, 2, 3, 4, 5, 6, 7, 0.25f));
        System.out.println(over_loaded("a\u00e9\u20ac\0").replace('\0', '0'));
        int[] numbers = {1, 2, 3};
        System.out.println(Arrays.toString(over_loaded(numbers)) + Arrays.toString(numbers));
        byte[] shared = {7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
        transfer(shared, shared);
        System.out.println(Arrays.toString(shared));
        Bridge bridge = new Bridge();
        System.out.println(bridge.callBack(2) + " " + bridge.scale + " " + (char) buffer().get(5));
        runThread();
        try {
            over_loaded(new int[2]);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e);
        }
        try {
            fail();
        } catch (IOException e) {
            System.out.println(e + " at " + e.getStackTrace()[0]);
        }
        try {
            absent(null, null);
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
    }
}
