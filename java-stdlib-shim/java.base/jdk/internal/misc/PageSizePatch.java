package jdk.internal.misc;

import javaot.boot.BuildTarget;
import javaot.os.Posix;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.internal.misc.Unsafe")
final class PageSizePatch {
    @Replace(why = "A kernel for AArch64 may have pages of 4, 16 or 64 KB.")
    int pageSize() {
        return BuildTarget.isAArch64() ? Posix.pageSize() : UnsafeConstants.PAGE_SIZE;
    }
}
