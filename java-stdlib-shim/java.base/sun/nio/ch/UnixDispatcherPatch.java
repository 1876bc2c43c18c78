package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.Posix;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.UnixDispatcher")
final class UnixDispatcherPatch {
    @Implement
    static void init() {}

    @Implement
    private static void close0(FileDescriptor fd) throws IOException {
        Errno.check(Descriptors.close(Descriptors.of(fd)));
    }

    /** Puts a dead socket under the number, which stays taken until the threads that still use it have left. */
    @Implement
    private static void preClose0(FileDescriptor fd) throws IOException {
        Errno.check(Posix.dup2(Errno.check(Sockets.deadSocket()), Descriptors.of(fd)));
    }
}
