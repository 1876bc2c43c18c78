package sun.nio.ch;

import static java.lang.Integer.reverseBytes;
import static javaot.os.SocketOptions.IPPROTO_IP;
import static javaot.os.SocketOptions.IPPROTO_IPV6;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeAddress;
import javaot.os.NativeMemory;
import javaot.os.SocketErrors;
import javaot.os.SocketOptions;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

/** Multicast groups. IPv4 addresses arrive as numbers, and the kernel wants them in network byte order. */
@Patches("sun.nio.ch.Net")
final class NetMulticastPatch {
    private static final int IP_MULTICAST_IF = 32;
    private static final int IP_ADD_MEMBERSHIP = 35;
    private static final int IP_DROP_MEMBERSHIP = 36;
    private static final int IP_UNBLOCK_SOURCE = 37;
    private static final int IP_BLOCK_SOURCE = 38;
    private static final int IP_ADD_SOURCE_MEMBERSHIP = 39;
    private static final int IP_DROP_SOURCE_MEMBERSHIP = 40;
    private static final int IPV6_MULTICAST_IF = 17;
    private static final int IPV6_ADD_MEMBERSHIP = 20;
    private static final int IPV6_DROP_MEMBERSHIP = 21;
    private static final int MCAST_BLOCK_SOURCE = 43;
    private static final int MCAST_UNBLOCK_SOURCE = 44;
    private static final int MCAST_JOIN_SOURCE_GROUP = 46;
    private static final int MCAST_LEAVE_SOURCE_GROUP = 47;

    @Implement
    private static int joinOrDrop4(boolean join, FileDescriptor fd, int group, int from, int source)
            throws IOException {
        int anySource = join ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP;
        int oneSource = join ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP;
        return changeGroup4(fd, source == 0 ? anySource : oneSource, group, from, source);
    }

    @Implement
    private static int blockOrUnblock4(boolean block, FileDescriptor fd, int group, int from, int source)
            throws IOException {
        return changeGroup4(fd, block ? IP_BLOCK_SOURCE : IP_UNBLOCK_SOURCE, group, from, source);
    }

    @Implement
    private static int joinOrDrop6(boolean join, FileDescriptor fd, byte[] group, int index, byte[] source)
            throws IOException {
        if (source != null) {
            return changeSource6(fd, join ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP, group, index, source);
        }
        int size = group.length + Integer.BYTES;
        try (NativeMemory request = new NativeMemory(size)) {
            request.put(0, group, 0, group.length);
            request.putInt(group.length, index);
            int option = join ? IPV6_ADD_MEMBERSHIP : IPV6_DROP_MEMBERSHIP;
            return groupStatus(Sockets.setsockopt(Descriptors.of(fd), IPPROTO_IPV6, option, request.address, size));
        }
    }

    @Implement
    static int blockOrUnblock6(boolean block, FileDescriptor fd, byte[] group, int index, byte[] source)
            throws IOException {
        return changeSource6(fd, block ? MCAST_BLOCK_SOURCE : MCAST_UNBLOCK_SOURCE, group, index, source);
    }

    @Implement
    static void setInterface4(FileDescriptor fd, int address) throws IOException {
        SocketOptions.set(Descriptors.of(fd), IPPROTO_IP, IP_MULTICAST_IF, reverseBytes(address));
    }

    @Implement
    static int getInterface4(FileDescriptor fd) throws IOException {
        return reverseBytes(SocketOptions.get(Descriptors.of(fd), IPPROTO_IP, IP_MULTICAST_IF));
    }

    @Implement
    static void setInterface6(FileDescriptor fd, int index) throws IOException {
        SocketOptions.set(Descriptors.of(fd), IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
    }

    @Implement
    static int getInterface6(FileDescriptor fd) throws IOException {
        return SocketOptions.get(Descriptors.of(fd), IPPROTO_IPV6, IPV6_MULTICAST_IF);
    }

    /** With a source of 0, a {@code struct ip_mreq_source} reads as an {@code ip_mreqn}. */
    private static int changeGroup4(FileDescriptor fd, int option, int group, int from, int source) throws IOException {
        int[] request = {reverseBytes(group), reverseBytes(from), reverseBytes(source)};
        return groupStatus(SocketOptions.trySet(Descriptors.of(fd), IPPROTO_IP, option, request));
    }

    /** A {@code struct group_source_req} is an interface and then two addresses of 128 bytes. */
    private static int changeSource6(FileDescriptor fd, int option, byte[] group, int index, byte[] source)
            throws IOException {
        int size = Long.BYTES + 2 * 128;
        try (NativeMemory request = NativeMemory.zeroed(size)) {
            request.putInt(0, index);
            for (int at = Long.BYTES; at < size; at += 128) {
                request.putShort(at, Sockets.AF_INET6);
                request.put(at + NativeAddress.IPV6_ADDRESS, at == Long.BYTES ? group : source, 0, group.length);
            }
            return groupStatus(Sockets.setsockopt(Descriptors.of(fd), IPPROTO_IPV6, option, request.address, size));
        }
    }

    private static int groupStatus(int result) throws IOException {
        boolean unsupported = result == -Errno.ENOPROTOOPT || result == -Errno.EOPNOTSUPP;
        return unsupported ? IOStatus.UNAVAILABLE : SocketErrors.check(result);
    }
}
