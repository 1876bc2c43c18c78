package java.nio;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import jdk.internal.misc.Unsafe;

@Patches("java.nio.MappedMemoryUtils")
final class MappedMemoryUtilsPatch {
    private static final int MADV_WILLNEED = 3;
    private static final int MADV_DONTNEED = 4;
    private static final int MS_SYNC = 4;

    @Implement
    private static boolean isLoaded0(long address, long length, long pageCount) throws IOException {
        try (NativeMemory residency = new NativeMemory(pageCount)) {
            Errno.check(Posix.mincore(address, length, residency.address));
            for (long page = 0; page < pageCount; page++) {
                if ((Unsafe.getUnsafe().getByte(residency.address + page) & 1) == 0) {
                    return false;
                }
            }
            return true;
        }
    }

    @Implement
    private static void load0(long address, long length) throws IOException {
        Errno.check(Posix.madvise(address, length, MADV_WILLNEED));
    }

    @Implement
    private static void unload0(long address, long length) throws IOException {
        Errno.check(Posix.madvise(address, length, MADV_DONTNEED));
    }

    @Implement
    private static void force0(FileDescriptor fd, long address, long length) throws IOException {
        Errno.check(Posix.msync(address, length, MS_SYNC));
    }
}
