package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeAddress;
import javaot.os.NativeMemory;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.DatagramChannelImpl")
final class DatagramChannelImplPatch {
    private static final int LARGEST_PACKET = 1 << 16;

    @Implement
    private static void disconnect0(FileDescriptor fd, boolean ipv6) throws IOException {
        SocketCalls.connect(fd, new NativeAddress());
    }

    @Implement
    private static int receive0(FileDescriptor fd, long packet, int length, long sender, boolean connected)
            throws IOException {
        try (NativeMemory senderLength = NativeMemory.ofInts(NativeAddress.IPV6_SIZE)) {
            int result;
            do {
                result = Sockets.recvfrom(Descriptors.of(fd), packet, length, 0, sender, senderLength.address);
            } while (result == -Errno.ECONNREFUSED && !connected);
            return SocketCalls.datagramStatus(result);
        }
    }

    @Implement
    private static int send0(FileDescriptor fd, long packet, int length, long target, int targetLength)
            throws IOException {
        return SocketCalls.datagramStatus(
                Sockets.sendto(Descriptors.of(fd), packet, Math.min(length, LARGEST_PACKET), 0, target, targetLength));
    }
}
