import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Proxy;

/** A load after a call sees whatever the call wrote, however indirectly. Recursion keeps the calls from being inlined. */
public class CallEffects {
    interface Visitor {
        void visit(CallEffects target);
    }

    static final class Late {
        static int value = counter += Integer.getInteger("absent", 7);
    }

    static int counter;
    int plain;
    int reflected;
    int handled;
    boolean ready;
    volatile boolean published;
    final int[] numbers = new int[4];

    void write(int depth) {
        if (depth > 0) {
            write(depth - 1);
        } else {
            plain++;
        }
    }

    void writeAndThrow(int depth) {
        if (depth > 0) {
            writeAndThrow(depth - 1);
        } else if (depth == 0) {
            plain += 10;
            throw new IllegalStateException();
        }
    }

    void swallow(int depth) {
        try {
            if (depth > 5) {
                swallow(depth - 1);
            } else {
                writeAndThrow(depth);
            }
        } catch (IllegalStateException e) {
            // The write has happened all the same.
        }
    }

    static void copy(int[] target, int depth) {
        if (depth > 0) {
            copy(target, depth - 1);
        } else {
            System.arraycopy(new int[] {5, 6}, 0, target, 0, 2);
        }
    }

    static int initialize(int depth) {
        return depth > 0 ? initialize(depth - 1) : Late.value;
    }

    static int divide(int by, int depth) {
        return depth > 0 ? divide(by, depth - 1) : 1 / by;
    }

    boolean isPublished(int depth) {
        return depth > 0 ? isPublished(depth - 1) : published;
    }

    int caughtInLoop(int depth) {
        int sum = plain;
        for (int i = 0; i < 3; i++) {
            sum += plain;
            try {
                writeAndThrow(depth);
            } catch (IllegalStateException e) {
                sum *= 2;
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int depth = 8 + args.length;
        CallEffects it = new CallEffects();
        int before = it.plain;
        it.write(depth);
        System.out.println(it.plain - before);
        before = it.plain;
        it.swallow(depth);
        System.out.println(it.plain - before + " " + it.caughtInLoop(depth));
        before = it.numbers[1];
        copy(it.numbers, depth);
        System.out.println(it.numbers[1] - before);
        before = counter;
        initialize(depth);
        System.out.println(counter - before);

        var field = CallEffects.class.getDeclaredField("reflected");
        VarHandle handle = MethodHandles.lookup().findVarHandle(CallEffects.class, "handled", int.class);
        before = it.reflected + it.handled;
        field.setInt(it, 3);
        handle.set(it, 40);
        System.out.println(it.reflected + it.handled - before);

        Visitor proxy = (Visitor) Proxy.newProxyInstance(
                Visitor.class.getClassLoader(), new Class<?>[] {Visitor.class}, (self, method, given) -> it.plain += 5);
        for (Visitor visitor : new Visitor[] {target -> {}, proxy}) {
            before = it.plain;
            visitor.visit(it);
            System.out.println(it.plain - before);
        }

        try {
            divide(args.length, depth);
        } catch (ArithmeticException e) {
            System.out.println("an unused result still throws");
        }

        boolean wasReady = it.ready;
        new Thread(() -> {
            it.ready = true;
            it.published = true;
        }).start();
        for (boolean seen = it.ready; !it.isPublished(depth); seen |= it.ready) {
            Thread.onSpinWait();
        }
        System.out.println(wasReady + " " + it.ready);
    }
}
