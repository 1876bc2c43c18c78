package sun.nio.fs;

import javaot.os.NativeMemory;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("sun.nio.fs.UnixMountEntry")
final class UnixMountEntryPatch {
    @Shadow private byte[] name;
    @Shadow private byte[] dir;
    @Shadow private byte[] fstype;
    @Shadow private byte[] opts;

    /** Reads a {@code struct mntent}. */
    void fillFrom(NativeMemory entry) {
        name = NativeMemory.stringAt(entry.getLong(0));
        dir = NativeMemory.stringAt(entry.getLong(8));
        fstype = NativeMemory.stringAt(entry.getLong(16));
        opts = NativeMemory.stringAt(entry.getLong(24));
    }
}
