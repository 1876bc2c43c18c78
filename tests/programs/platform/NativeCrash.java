import java.io.IOException;
import java.util.List;

/** Starts itself again to crash in C, and shows the report without what varies. */
public class NativeCrash {
    static native void fail(boolean abort);

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 0) {
            System.loadLibrary("crash");
            fail(args[0].equals("abort"));
        }
        for (String how : List.of("write", "abort")) {
            String self = ProcessHandle.current().info().command().orElseThrow();
            Process child = new ProcessBuilder(self, "NativeCrash", how).start();
            child.errorReader().lines().filter(line -> !line.matches("|WARNING.*|.*(Launcher|libc\\.).*"))
                    .map(line -> line.replaceAll("pc 0x\\w+", "pc").replaceAll("\\[.*/|\\+0x\\w+]", ""))
                    .forEach(System.out::println);
            System.out.println("status " + child.waitFor());
        }
    }
}
