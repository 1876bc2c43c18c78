package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;

@Patches("java.lang.Thread$ThreadNumbering")
final class ThreadNumberingPatch {
    @Shadow
    @SetAtRunTime(why = "Threads belong to the process.")
    private static volatile int next;

    private ThreadNumberingPatch() {}

    @Replace(name = "<clinit>", why = "It would bring reflection into every program that starts a thread.")
    static void initializeClass() {}

    @Replace(why = "It needs what the initialiser looked up.")
    static int next() {
        synchronized (ThreadNumberingPatch.class) {
            return next++;
        }
    }
}
