package sun.nio.ch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeAddress;
import javaot.os.Posix;
import javaot.os.SocketOptions;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.InheritedChannel")
final class InheritedChannelPatch {
    @Implement
    private static int dup(int fd) throws IOException {
        return Errno.check(Posix.dup(fd));
    }

    @Implement
    private static void dup2(int from, int to) throws IOException {
        Errno.check(Posix.dup2(from, to));
    }

    @Implement
    private static int open0(String path, int flags) throws IOException {
        return Errno.check(Descriptors.open(path, flags));
    }

    @Implement
    private static void close0(int fd) throws IOException {
        Errno.check(Descriptors.close(fd));
    }

    @Implement
    private static int soType0(int fd) {
        try {
            return SocketOptions.get(fd, SocketOptions.SOL_SOCKET, SocketOptions.SO_TYPE);
        } catch (SocketException notASocket) {
            return -1;
        }
    }

    @Implement
    private static int addressFamily(int fd) throws IOException {
        try (NativeAddress local = NativeAddress.local(fd)) {
            return switch (local.family()) {
                case Sockets.AF_INET -> InheritedChannel.AF_INET;
                case Sockets.AF_INET6 -> InheritedChannel.AF_INET6;
                case Sockets.AF_UNIX -> InheritedChannel.AF_UNIX;
                default -> InheritedChannel.AF_UNKNOWN;
            };
        }
    }

    @Implement
    private static boolean isConnected(int fd) {
        try (NativeAddress peer = new NativeAddress()) {
            return Sockets.getpeername(fd, peer.address(), peer.lengthAddress()) == 0;
        }
    }

    @Implement
    private static InetAddress inetPeerAddress0(int fd) throws IOException {
        return Net.remoteAddress(IOUtil.newFD(fd)).getAddress();
    }

    @Implement
    private static int peerPort0(int fd) throws IOException {
        return Net.remoteAddress(IOUtil.newFD(fd)).getPort();
    }

    @Implement
    private static byte[] unixPeerAddress0(int fd) throws IOException {
        try (NativeAddress peer = NativeAddress.remote(fd)) {
            return peer.path();
        }
    }
}
