package jdk.internal.ref;

import java.lang.ref.ReferenceQueue;
import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens a cleaner's queue to the shim. */
@Patches("jdk.internal.ref.CleanerImpl")
public final class CleanerImplPatch {
    @Shadow public ReferenceQueue<Object> queue;

    private CleanerImplPatch() {}
}
