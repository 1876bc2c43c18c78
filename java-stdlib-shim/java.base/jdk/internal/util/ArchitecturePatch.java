package jdk.internal.util;

import javaot.boot.BuildTarget;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.internal.util.Architecture")
final class ArchitecturePatch {
    private static final String CROSS = "The JDK may be one for another CPU than the target's.";

    private ArchitecturePatch() {}

    @Replace(why = CROSS)
    static Architecture current() {
        return BuildTarget.isAArch64() ? Architecture.AARCH64 : Architecture.X64;
    }

    @Replace(why = CROSS)
    static boolean isAARCH64() {
        return BuildTarget.isAArch64();
    }

    @Replace(why = CROSS)
    static boolean isX64() {
        return !BuildTarget.isAArch64();
    }
}
