package sun.nio.ch;

import static sun.nio.ch.SocketCalls.datagramStatus;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.DatagramDispatcher")
final class DatagramDispatcherPatch {
    @Implement
    private static int read0(FileDescriptor fd, long packet, int length) throws IOException {
        int count = datagramStatus(Posix.read(Descriptors.of(fd), packet, length));
        return count == 0 ? IOStatus.EOF : count;
    }

    @Implement
    private static long readv0(FileDescriptor fd, long parts, int partCount) throws IOException {
        int count = datagramStatus(Posix.readv(Descriptors.of(fd), parts, partCount));
        return count == 0 ? IOStatus.EOF : count;
    }

    @Implement
    private static int write0(FileDescriptor fd, long packet, int length) throws IOException {
        return datagramStatus(Posix.write(Descriptors.of(fd), packet, length));
    }

    @Implement
    private static long writev0(FileDescriptor fd, long parts, int partCount) throws IOException {
        return datagramStatus(Posix.writev(Descriptors.of(fd), parts, partCount));
    }

    @Implement
    private static void dup0(FileDescriptor from, FileDescriptor to) throws IOException {
        Errno.check(Posix.dup2(Descriptors.of(from), Descriptors.of(to)));
    }
}
