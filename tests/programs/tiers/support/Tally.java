package support;

import java.util.concurrent.Callable;

/** Folds many results into one line, without the library's own hashes. */
public final class Tally {
    private static long sum;

    private Tally() {}

    public static void add(long value) {
        sum = (sum ^ value) * 0x9e3779b97f4a7c15L + (sum >>> 29) + 1;
    }

    public static void add(byte[] bytes) {
        for (byte item : bytes) add(item);
    }

    public static void add(CharSequence text) {
        for (int i = 0; i < text.length(); i++) add(text.charAt(i));
    }

    public static void print(String label) {
        System.out.println(label + " " + sum);
        sum = 0;
    }

    /** Prints what is thrown, with the innermost frame. */
    public static void printFailure(Callable<?> action) {
        try {
            System.out.println("no failure: " + action.call());
        } catch (Exception e) {
            StackTraceElement frame = e.getStackTrace()[0];
            System.out.println(e + " at " + frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber());
        }
    }
}
