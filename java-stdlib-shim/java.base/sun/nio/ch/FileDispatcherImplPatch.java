package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

/** Transfers inside the kernel. Where that fails, the channel copies by other means, and any real fault shows there. */
@Patches("sun.nio.ch.FileDispatcherImpl")
final class FileDispatcherImplPatch {
    @Implement
    static void init0() {}

    @Implement
    static long transferTo0(FileDescriptor source, long position, long count, FileDescriptor target, boolean append)
            throws IOException {
        if (append) {
            return IOStatus.UNSUPPORTED_CASE;
        }
        try (NativeMemory offset = NativeMemory.ofLongs(position)) {
            int from = Descriptors.of(source);
            long result = Posix.copyFileRange(from, offset.address, Descriptors.of(target), 0, count, 0);
            if (result < 0 && result != -Errno.EINTR) {
                result = Posix.sendfile(Descriptors.of(target), from, offset.address, count);
            }
            return transferStatus(result);
        }
    }

    @Implement
    static long transferFrom0(FileDescriptor source, FileDescriptor target, long position, long count, boolean append)
            throws IOException {
        if (append) {
            return IOStatus.UNSUPPORTED_CASE;
        }
        try (NativeMemory offset = NativeMemory.ofLongs(position)) {
            return transferStatus(
                    Posix.copyFileRange(Descriptors.of(source), 0, Descriptors.of(target), offset.address, count, 0));
        }
    }

    private static long transferStatus(long result) throws IOException {
        return switch ((int) Math.min(result, 0)) {
            case -Errno.EINVAL, -Errno.EXDEV, -Errno.ENOSYS, -Errno.EOPNOTSUPP, -Errno.ETXTBSY ->
                    IOStatus.UNSUPPORTED_CASE;
            default -> ChannelCalls.status(result);
        };
    }
}
