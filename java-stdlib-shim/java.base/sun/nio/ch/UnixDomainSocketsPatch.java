package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.NativeAddress;
import javaot.os.SocketErrors;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.UnixDomainSockets")
final class UnixDomainSocketsPatch {
    @Implement
    private static boolean init() {
        return true;
    }

    @Implement
    private static int socket0() throws IOException {
        return SocketErrors.check(Sockets.socket(Sockets.AF_UNIX, Sockets.SOCK_STREAM, 0));
    }

    @Implement
    private static void bind0(FileDescriptor fd, byte[] path) throws IOException {
        SocketCalls.bind(fd, NativeAddress.ofPath(path));
    }

    @Implement
    private static int connect0(FileDescriptor fd, byte[] path) throws IOException {
        return SocketCalls.connect(fd, NativeAddress.ofPath(path));
    }

    @Implement
    private static int accept0(FileDescriptor fd, FileDescriptor accepted, Object[] paths) throws IOException {
        try (NativeAddress peer = new NativeAddress()) {
            int status = SocketCalls.accept(fd, accepted, peer);
            paths[0] = peer.path();
            return status;
        }
    }

    @Implement
    private static byte[] localAddress0(FileDescriptor fd) throws IOException {
        try (NativeAddress local = NativeAddress.local(Descriptors.of(fd))) {
            return local.path();
        }
    }
}
