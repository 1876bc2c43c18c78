package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.PortUnreachableException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeAddress;
import javaot.os.SocketErrors;
import javaot.os.Sockets;

/** What Internet, Unix-domain and datagram sockets do alike. */
final class SocketCalls {
    private SocketCalls() {}

    static void bind(FileDescriptor fd, NativeAddress address) throws IOException {
        try (address) {
            SocketErrors.check(Sockets.bind(Descriptors.of(fd), address.address(), address.length()));
        }
    }

    /** Returns 1 or an {@link IOStatus}. */
    static int connect(FileDescriptor fd, NativeAddress address) throws IOException {
        try (address) {
            int result = Sockets.connect(Descriptors.of(fd), address.address(), address.length());
            return result == 0 ? 1 : status(result == -Errno.EINPROGRESS ? -Errno.EAGAIN : result);
        }
    }

    /** Returns 1 or an {@link IOStatus}. */
    static int accept(FileDescriptor listener, FileDescriptor accepted, NativeAddress peer) throws IOException {
        int fd;
        do {
            fd = Sockets.accept(Descriptors.of(listener), peer.address(), peer.lengthAddress());
        } while (fd == -Errno.ECONNABORTED);
        if (fd < 0) {
            return ChannelCalls.status(fd);
        }
        Descriptors.set(accepted, fd);
        return 1;
    }

    static int status(int result) throws IOException {
        return ChannelCalls.isTransient(result) ? ChannelCalls.status(result) : SocketErrors.check(result);
    }

    /** On a datagram socket, a refusal is the echo of an earlier packet. */
    static int datagramStatus(long result) throws IOException {
        if (result == -Errno.ECONNREFUSED) {
            throw new PortUnreachableException();
        }
        return status((int) result);
    }
}
