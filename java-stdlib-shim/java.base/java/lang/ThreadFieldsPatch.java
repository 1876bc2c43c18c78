package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens the private holder of a platform thread's fields to the shim. */
@Patches("java.lang.Thread$FieldHolder")
final class ThreadFieldsPatch {
    @Shadow long stackSize;
    @Shadow volatile boolean daemon;
    @Shadow volatile int threadStatus;

    @Shadow
    ThreadFieldsPatch(ThreadGroup group, Runnable task, long stackSize, int priority, boolean daemon) {}
}
