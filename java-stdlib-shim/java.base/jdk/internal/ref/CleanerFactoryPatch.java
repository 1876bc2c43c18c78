package jdk.internal.ref;

import java.lang.ref.ImmediateQueue;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("jdk.internal.ref.CleanerFactory")
final class CleanerFactoryPatch {
    @Shadow private static java.lang.ref.Cleaner commonCleaner;

    private CleanerFactoryPatch() {}

    @Replace(name = "<clinit>", why = "Opening a file should not start a thread.")
    static void initializeClass() {
        commonCleaner = ImmediateQueue.newCleaner();
    }
}
