package sun.nio.fs;

import javaot.os.FileSystemStatus;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("sun.nio.fs.UnixFileStoreAttributes")
final class UnixFileStoreAttributesPatch {
    @Shadow private long f_frsize;
    @Shadow private long f_blocks;
    @Shadow private long f_bfree;
    @Shadow private long f_bavail;

    /** Returns 0 or the negated error number. */
    int fillFrom(FileSystemStatus status) {
        f_frsize = status.blockSize;
        f_blocks = status.blocks;
        f_bfree = status.freeBlocks;
        f_bavail = status.usableBlocks;
        return status.result;
    }
}
