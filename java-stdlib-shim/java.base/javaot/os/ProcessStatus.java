package javaot.os;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import javaot.patch.SetAtRunTime;

/** What {@code /proc} says about a process. */
public final class ProcessStatus {
    // Fields of /proc/PID/stat, counted from the one after the command's name.
    private static final int PARENT = 1;
    private static final int USER_TICKS = 11;
    private static final int SYSTEM_TICKS = 12;
    private static final int START_TICKS = 19;

    /** Read once: the kernel's answer drifts with the clock, and start times are compared for equality. */
    @SetAtRunTime(why = "It depends on the machine.")
    private static long bootMillis;

    public final long parent;
    public final long startMillis;
    public final long cpuNanos;

    private ProcessStatus(List<String> fields) {
        long ticksPerSecond = Processes.ticksPerSecond();
        long cpuTicks = Long.parseLong(fields.get(USER_TICKS)) + Long.parseLong(fields.get(SYSTEM_TICKS));
        parent = Long.parseLong(fields.get(PARENT));
        cpuNanos = cpuTicks * (1_000_000_000 / ticksPerSecond);
        startMillis = bootMillis() + Long.parseLong(fields.get(START_TICKS)) * 1000 / ticksPerSecond;
    }

    /** Null if there is no such process. */
    public static ProcessStatus of(long pid) {
        String line = readText("/proc/" + pid + "/stat");
        // The command's name may hold anything, brackets too.
        int nameEnd = line.lastIndexOf(") ");
        return nameEnd < 0 ? null : new ProcessStatus(split(line.substring(nameEnd + 2), ' '));
    }

    /** The contents of a small file, or nothing if it cannot be read. */
    public static String readText(String path) {
        ByteArrayOutputStream contents = new ByteArrayOutputStream();
        int fd = Descriptors.open(path, Posix.O_RDONLY);
        if (fd >= 0) {
            int size = 4096;
            try (NativeMemory buffer = new NativeMemory(size)) {
                for (int count; (count = Posix.read(fd, buffer.address, size)) > 0; ) {
                    contents.writeBytes(NativeMemory.bytesAt(buffer.address, count));
                }
            }
            Posix.close(fd);
        }
        return NativeText.decode(contents.toByteArray());
    }

    /** Unlike {@code String.split}, this keeps no regular expressions in the program. */
    public static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf(separator, start);
            end = end < 0 ? text.length() : end;
            parts.add(text.substring(start, end));
        }
        return parts;
    }

    private static synchronized long bootMillis() {
        if (bootMillis == 0) {
            for (String line : split(readText("/proc/stat"), '\n')) {
                if (line.startsWith("btime ")) {
                    bootMillis = Long.parseLong(line.substring("btime ".length())) * 1000;
                }
            }
        }
        return bootMillis;
    }
}
