package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("java.lang.Runtime")
final class RuntimePatch {
    private RuntimePatch() {}

    @Replace(why = "The collector keeps the objects with finalisers itself.")
    void runFinalization() {
        javaot.runtime.Finalization.runDue();
    }
}
