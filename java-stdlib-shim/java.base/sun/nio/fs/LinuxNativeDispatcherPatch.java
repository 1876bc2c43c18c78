package sun.nio.fs;

import javaot.os.Errno;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import sun.nio.ch.IOStatus;

@Patches("sun.nio.fs.LinuxNativeDispatcher")
final class LinuxNativeDispatcherPatch {
    /** Small enough that a copy soon notices being cancelled. */
    private static final int COPY_STEP = 1 << 20;

    @Implement
    private static void init() {}

    @Implement
    static int posix_fadvise(int fd, long offset, long length, int advice) {
        return Posix.fadvise(fd, offset, length, advice);
    }

    /** Copies inside the kernel, which may share the blocks, or else asks for a copy through a buffer. */
    @Implement
    static int directCopy0(int target, int source, long cancelFlag) throws UnixException {
        for (boolean started = false; ; started = true) {
            long count = Posix.copyFileRange(source, 0, target, 0, COPY_STEP, 0);
            // A file in /proc looks empty to this call. A real fault shows again in the buffered copy.
            if (count <= 0 && count != -Errno.EINTR) {
                return count == 0 && started ? 0 : IOStatus.UNSUPPORTED_CASE;
            }
            UnixCalls.checkCancelled(cancelFlag);
        }
    }
}
