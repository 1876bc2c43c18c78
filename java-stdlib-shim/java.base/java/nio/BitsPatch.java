package java.nio;

import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import jdk.internal.misc.VM;

/** Lets the direct buffers' classes initialise at build time. */
@Patches("java.nio.Bits")
final class BitsPatch {
    private static final String OF_THE_PROCESS = "The limit follows from the heap of the running process.";

    @Shadow @SetAtRunTime(why = OF_THE_PROCESS) private static volatile long MAX_MEMORY;

    private BitsPatch() {}

    @Getter(value = "MAX_MEMORY", why = OF_THE_PROCESS)
    private static long limit() {
        if (MAX_MEMORY == 0) {
            MAX_MEMORY = VM.maxDirectMemory();
        }
        return MAX_MEMORY;
    }
}
