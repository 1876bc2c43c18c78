package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;

@Patches("java.lang.Thread$ThreadIdentifiers")
final class ThreadIdentifiersPatch {
    @SetAtRunTime(why = "Threads belong to the process.")
    private static long issued;

    private ThreadIdentifiersPatch() {}

    @Replace(name = "<clinit>", why = "The counter is a field, not a word in the VM.")
    static void initializeClass() {}

    @Replace(why = "The counter is a field, not a word in the VM.")
    static long next() {
        synchronized (ThreadIdentifiersPatch.class) {
            return Thread.PRIMORDIAL_TID + issued++;
        }
    }
}
