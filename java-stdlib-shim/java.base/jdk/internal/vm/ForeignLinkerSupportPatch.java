package jdk.internal.vm;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("jdk.internal.vm.ForeignLinkerSupport")
final class ForeignLinkerSupportPatch {
    private ForeignLinkerSupportPatch() {}

    @Implement
    private static boolean isSupported0() {
        return false;
    }
}
