package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import sun.net.ConnectionResetException;

@Patches("sun.nio.ch.SocketDispatcher")
final class SocketDispatcherPatch {
    @Implement
    private static int read0(FileDescriptor socket, long address, int length) throws IOException {
        return (int) received(Posix.read(Descriptors.of(socket), address, length));
    }

    @Implement
    private static long readv0(FileDescriptor socket, long vectors, int count) throws IOException {
        return received(Posix.readv(Descriptors.of(socket), vectors, count));
    }

    @Implement
    static int write0(FileDescriptor socket, long address, int length) throws IOException {
        return UnixFileDispatcherImpl.write0(socket, address, length);
    }

    @Implement
    static long writev0(FileDescriptor socket, long vectors, int count) throws IOException {
        return UnixFileDispatcherImpl.writev0(socket, vectors, count);
    }

    private static long received(long result) throws IOException {
        if (result == -Errno.ECONNRESET) {
            throw new ConnectionResetException("Connection reset");
        }
        return ChannelCalls.readStatus(result);
    }
}
