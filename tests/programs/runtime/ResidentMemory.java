// The heap's memory stays near its limit, and goes back to the system once the program has dropped its data and rests.
// options: -Xmx96m -XX:IdleGCInterval=20 -XX:GCStressInterval=0
import java.io.FileInputStream;
import java.io.IOException;

public class ResidentMemory {
    static volatile Object[] cache;

    static int megabytes(String name) throws IOException {
        try (FileInputStream file = new FileInputStream("/proc/self/status")) {
            String status = new String(file.readAllBytes());
            int start = status.indexOf(name) + name.length();
            return Integer.parseInt(status.substring(start, status.indexOf("kB", start)).trim()) / 1024;
        }
    }

    public static void main(String[] args) throws Exception {
        cache = new Object[60_000];
        for (int i = 0; i < 400_000; i++) {
            cache[i % cache.length] = new byte[1000];
        }
        System.out.println("the data is resident: " + (megabytes("RssAnon:") > 57));
        System.out.println("the peak is near the limit: " + (megabytes("VmHWM:") < 96 + 24));
        cache = null;
        for (int i = 0; i < 3000 && megabytes("RssAnon:") > 24; i++) {
            Thread.sleep(20);
        }
        System.out.println("it has gone back: " + (megabytes("RssAnon:") <= 24));
    }
}
