package java.lang.management;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("java.lang.management.ManagementFactory")
public final class ManagementFactoryPatch {
    private ManagementFactoryPatch() {}

    @Replace(why = "The natives are part of the executable.")
    private static void loadNativeLib() {}

    @Patches("java.lang.management.ThreadInfo")
    public static final class Info {
        @Shadow
        public Info(Thread thread, int state, Object lock, Thread lockOwner, long blockedCount, long blockedTime,
                long waitedCount, long waitedTime, StackTraceElement[] stack, Object[] monitors, int[] depths,
                Object[] synchronizers) {}
    }
}
