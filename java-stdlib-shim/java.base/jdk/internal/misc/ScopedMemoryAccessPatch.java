package jdk.internal.misc;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Frames;
import jdk.internal.foreign.MemorySessionImpl;

@Patches("jdk.internal.misc.ScopedMemoryAccess")
final class ScopedMemoryAccessPatch {
    private ScopedMemoryAccessPatch() {}

    /** The session is already marked closed, so it remains to wait for accesses that checked it before that. */
    @Implement
    void closeScope0(MemorySessionImpl session, ScopedMemoryAccess.ScopedAccessError error) {
        for (Thread thread : ThreadLifePatch.liveThreads(true)) {
            while (thread != Thread.currentThread() && isAccessing(thread)) {
                Thread.yield();
            }
        }
    }

    private static boolean isAccessing(Thread thread) {
        int[] trace = Frames.captureOf(thread, ((ThreadLifePatch) (Object) thread).eetop);
        boolean accessing = false;
        for (Frames frames = new Frames(trace == null ? new int[1] : trace); frames.advance(); ) {
            accessing |= frames.holder() == ScopedMemoryAccess.class && !frames.methodName().startsWith("close");
        }
        return accessing;
    }
}
