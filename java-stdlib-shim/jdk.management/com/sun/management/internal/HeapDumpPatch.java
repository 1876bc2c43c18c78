package com.sun.management.internal;

import java.io.IOException;
import javaot.os.Errno;
import javaot.os.NativeText;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Statistics;

@Patches("com.sun.management.internal.HotSpotDiagnostic")
final class HeapDumpPatch {
    private HeapDumpPatch() {}

    /** A dump never has unreachable objects. Collecting first also drops those that only weak references hold. */
    @Implement
    private void dumpHeap0(String file, boolean live) throws IOException {
        if (live) {
            System.gc();
        }
        Errno.check(Statistics.dumpHeap(NativeText.encode(file)));
    }
}
