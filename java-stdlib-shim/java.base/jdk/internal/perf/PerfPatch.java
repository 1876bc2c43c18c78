package jdk.internal.perf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javaot.patch.Implement;
import javaot.patch.Patches;

/** Performance counters are private to the process, as with HotSpot's {@code -XX:+PerfDisableSharedMem}. */
@Patches("jdk.internal.perf.Perf")
final class PerfPatch {
    private PerfPatch() {}

    @Implement
    ByteBuffer createLong(String name, int variability, int units, long value) {
        return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(0, value);
    }

    @Implement
    long highResCounter() {
        return System.nanoTime();
    }

    @Implement
    long highResFrequency() {
        return 1_000_000_000;
    }
}
