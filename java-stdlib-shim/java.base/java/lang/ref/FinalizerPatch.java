package java.lang.ref;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.lang.ref.Finalizer")
final class FinalizerPatch {
    private FinalizerPatch() {}

    /** As with {@code java --finalization=disabled}. */
    @Implement
    private static boolean isFinalizationEnabled() {
        return false;
    }
}
