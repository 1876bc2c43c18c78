package jdk.internal.vm;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("jdk.internal.vm.ContinuationSupport")
final class ContinuationSupportPatch {
    private ContinuationSupportPatch() {}

    /** So the JDK gives each virtual thread an OS thread of its own. */
    @Implement
    private static boolean isSupported0() {
        return false;
    }
}
