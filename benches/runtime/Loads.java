import java.io.FileInputStream;
import java.io.IOException;

/** Runs the load that the argument names, and prints its checksum, its nanoseconds and the process's peak RSS in KB. */
public final class Loads {
    private Loads() {}

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        long checksum = switch (args[0]) {
            case "trees" -> HeapLoads.trees();
            case "churn" -> HeapLoads.churn(480_000_000);
            case "table" -> HeapLoads.table();
            case "threads" -> inParallel(4, index -> HeapLoads.sessions(index));
            case "arrays" -> HeapLoads.arrays();
            case "list" -> HeapLoads.list();
            case "weak" -> HeapLoads.weak();
            case "sleepers" -> HeapLoads.sleepers();
            case "unshared" -> LockLoads.count(0);
            case "uncontended" -> LockLoads.count(1);
            case "contended-2" -> LockLoads.count(2);
            case "contended-8" -> LockLoads.count(8);
            case "wait-notify" -> LockLoads.takeTurnsWaiting();
            case "buffer" -> LockLoads.boundedBuffer();
            case "park" -> LockLoads.takeTurnsParking();
            default -> throw new IllegalArgumentException("no load is named " + args[0]);
        };
        System.out.println("result " + checksum + " " + (System.nanoTime() - start) + " " + peakMemory());
    }

    interface Task {
        long run(int index) throws InterruptedException;
    }

    /** The sum of the task's results on so many new threads. */
    static long inParallel(int count, Task task) throws InterruptedException {
        long[] results = new long[count];
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    results[index] = task.run(index);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
            threads[i].start();
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            threads[i].join();
            sum += results[i];
        }
        return sum;
    }

    private static String peakMemory() throws IOException {
        try (FileInputStream file = new FileInputStream("/proc/self/status")) {
            String status = new String(file.readAllBytes());
            int start = status.indexOf("VmHWM:") + "VmHWM:".length();
            return status.substring(start, status.indexOf("kB", start)).trim();
        }
    }
}
