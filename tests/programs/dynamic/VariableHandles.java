import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.nio.ByteOrder;
import java.util.Arrays;

public class VariableHandles {
    static final VarHandle COUNT;
    static final VarHandle NAME;
    static final VarHandle FIXED;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);
    static final VarHandle BIG_ENDIAN = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(VariableHandles.class, "count", int.class);
            NAME = MethodHandles.lookup().findVarHandle(VariableHandles.class, "name", String.class);
            FIXED = MethodHandles.lookup().findVarHandle(VariableHandles.class, "fixed", double.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Late {
        static short total = 5;
        static { System.out.println("Late initialises"); }
    }

    volatile int count;
    String name;
    final double fixed = Math.sqrt(2);

    static void fails(Runnable access) {
        try {
            access.run();
            System.out.println("no failure");
        } catch (WrongMethodTypeException | UnsupportedOperationException | ClassCastException | NullPointerException
                | IndexOutOfBoundsException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        VariableHandles it = new VariableHandles();
        COUNT.set(it, (byte) 3);
        System.out.println((int) COUNT.getAndAdd(it, 4) + " " + (long) COUNT.getVolatile(it) + " " + COUNT.get(it));
        System.out.println(COUNT.compareAndSet(it, Integer.valueOf(7), 8) + " " + COUNT.compareAndSet(it, 7, 9) + " " + it.count);
        System.out.println((String) NAME.compareAndExchange(it, null, "one") + " " + it.name + " " + (double) FIXED.get(it));

        long[] longs = {1, 2};
        ELEMENT.getAndBitwiseOr(longs, 1, 5);
        byte[] bytes = new byte[6];
        BIG_ENDIAN.set(bytes, 1, 0x01020304);
        System.out.println(Arrays.toString(longs) + Arrays.toString(bytes));

        VarHandle total = MethodHandles.lookup().findStaticVarHandle(Late.class, "total", short.class);
        System.out.println("found");
        System.out.println((short) total.getAndSet((short) 6) + " " + Late.total);

        fails(() -> COUNT.set(it, 1L));
        fails(() -> COUNT.set(it));
        fails(() -> COUNT.set("no holder", 1));
        fails(() -> COUNT.set(null, 1));
        fails(() -> NAME.set(it, new Object()));
        fails(() -> FIXED.set(it, 1.0));
        fails(() -> ELEMENT.set(longs, 2, 0L));
    }
}
