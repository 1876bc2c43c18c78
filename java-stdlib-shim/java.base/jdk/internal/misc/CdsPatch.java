package jdk.internal.misc;

import javaot.patch.Implement;
import javaot.patch.Patches;

/** Executables have no class-data archive, and never write one. */
@Patches("jdk.internal.misc.CDS")
final class CdsPatch {
    private CdsPatch() {}

    @Implement
    private static int getCDSConfigStatus() {
        return 0;
    }

    @Implement
    static void initializeFromArchive(Class<?> owner) {}

    @Implement
    private static boolean needsClassInitBarrier0(Class<?> type) {
        return false;
    }
}
