// Traces show inlined frames and hide glue; failed initialisers and uncaught exceptions are reported as by java.
// standalone
// stderr
// exit: 1
import java.util.function.IntSupplier;

public class StackTraces {
    static int zero;

    @SuppressWarnings("serial")
    static class Failure extends IllegalStateException {
        Failure(Throwable cause) {
            super("failure", cause);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Broken {
        static final int VALUE = divide(1);
    }

    static class Maker {
        final Throwable made = new Failure(null);
    }

    static int divide(int dividend) {
        return dividend / zero;
    }

    static int call(IntSupplier supplier) {
        return supplier.getAsInt();
    }

    static int depthAfter(int calls) {
        return calls == 0 ? new Throwable().getStackTrace().length : depthAfter(calls - 1);
    }

    public static void main(String[] args) throws InterruptedException {
        zero = args.length;
        new Maker().made.printStackTrace();
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(Broken.VALUE);
            } catch (LinkageError e) {
                e.printStackTrace();
            }
        }
        System.out.println(depthAfter(10) + " " + depthAfter(2000));
        call(() -> {
            StackWalker.getInstance().forEach(System.out::println);
            System.out.println(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
            return 0;
        });
        Thread thread = new Thread(() -> Integer.parseInt("x"), "worker");
        thread.start();
        thread.join();
        try {
            call(() -> divide(2));
        } catch (ArithmeticException e) {
            throw new Failure(e);
        }
    }
}
