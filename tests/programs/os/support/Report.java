package support;

import java.util.Arrays;
import java.util.concurrent.Callable;

/** Prints what a step returns or throws, so that both can be compared. */
public final class Report {
    public interface Step {
        void run() throws Exception;
    }

    private Report() {}

    public static void show(String label, Callable<?> step) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {step.call()}));
        } catch (Exception e) {
            System.out.println(label + " threw " + e);
        }
    }

    public static void attempt(String label, Step step) {
        show(label, () -> {
            step.run();
            return "done";
        });
    }
}
