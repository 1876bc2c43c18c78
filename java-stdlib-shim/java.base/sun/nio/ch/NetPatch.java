package sun.nio.ch;

import static javaot.os.SocketOptions.IPPROTO_IP;
import static javaot.os.SocketOptions.IPPROTO_IPV6;
import static javaot.os.SocketOptions.SOL_SOCKET;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeAddress;
import javaot.os.NativeMemory;
import javaot.os.Polling;
import javaot.os.SocketErrors;
import javaot.os.SocketOptions;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("sun.nio.ch.Net")
final class NetPatch {
    private static final int SO_REUSEADDR = 2;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int SO_LINGER = 13;
    private static final int IP_TOS = 1;
    private static final int IP_MULTICAST_ALL = 49;
    private static final int IPV6_MULTICAST_HOPS = 18;
    private static final int IPV6_V6ONLY = 26;
    private static final int IPV6_MULTICAST_ALL = 29;

    @Implement private static boolean isIPv6Available0() { return Sockets.hasIPv6(); }
    @Implement private static boolean isReusePortAvailable0() { return true; }
    @Implement private static int isExclusiveBindAvailable() { return -1; }
    @Implement private static boolean shouldShutdownWriteBeforeClose0() { return false; }
    @Implement private static boolean shouldSetBothIPv4AndIPv6Options0() { return true; }
    @Implement private static boolean canIPv6SocketJoinIPv4Group0() { return true; }
    @Implement private static boolean canJoin6WithIPv4Group0() { return false; }
    @Implement private static boolean canUseIPv6OptionsWithIPv4LocalAddress0() { return true; }

    @Implement static short pollinValue() { return Polling.POLLIN; }
    @Implement static short polloutValue() { return Polling.POLLOUT; }
    @Implement static short pollerrValue() { return Polling.POLLERR; }
    @Implement static short pollhupValue() { return Polling.POLLHUP; }
    @Implement static short pollnvalValue() { return Polling.POLLNVAL; }
    @Implement static short pollconnValue() { return Polling.POLLOUT; }

    @Implement
    private static int socket0(boolean ipv6, boolean stream, boolean reuse, boolean fastLoopback) throws IOException {
        int type = stream ? Sockets.SOCK_STREAM : Sockets.SOCK_DGRAM;
        int fd = SocketErrors.check(Sockets.socket(ipv6 ? Sockets.AF_INET6 : Sockets.AF_INET, type, 0));
        // On a new socket these fail only where the kernel lacks the option, and then it behaves as wanted.
        if (ipv6) {
            SocketOptions.trySet(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        }
        if (reuse) {
            SocketOptions.trySet(fd, SOL_SOCKET, SO_REUSEADDR, 1);
        }
        if (!stream) {
            SocketOptions.trySet(fd, IPPROTO_IP, IP_MULTICAST_ALL, 0);
        }
        if (!stream && ipv6) {
            SocketOptions.trySet(fd, IPPROTO_IPV6, IPV6_MULTICAST_ALL, 0);
            SocketOptions.trySet(fd, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 1);
        }
        return fd;
    }

    @Implement
    private static void bind0(FileDescriptor fd, boolean ipv6, boolean exclusive, InetAddress host, int port)
            throws IOException {
        SocketCalls.bind(fd, NativeAddress.of(host, port, ipv6));
    }

    @Implement
    static void listen(FileDescriptor fd, int backlog) throws IOException {
        SocketErrors.check(Sockets.listen(Descriptors.of(fd), backlog));
    }

    @Implement
    private static int connect0(boolean ipv6, FileDescriptor fd, InetAddress host, int port) throws IOException {
        return SocketCalls.connect(fd, NativeAddress.of(host, port, ipv6));
    }

    @Implement
    public static int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peers) throws IOException {
        try (NativeAddress peer = new NativeAddress()) {
            int status = SocketCalls.accept(fd, accepted, peer);
            if (status > 0) {
                peers[0] = new InetSocketAddress(peer.host(), peer.port());
            }
            return status;
        }
    }

    @Implement
    static void shutdown(FileDescriptor fd, int how) throws IOException {
        int result = Sockets.shutdown(Descriptors.of(fd), how);
        SocketErrors.check(result == -Errno.ENOTCONN ? 0 : result);
    }

    @Replace(why = "One system call gives both the host and the port.")
    public static InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
        try (NativeAddress local = NativeAddress.local(Descriptors.of(fd))) {
            return new InetSocketAddress(local.host(), local.port());
        }
    }

    @Replace(why = "One system call gives both the host and the port.")
    static InetSocketAddress remoteAddress(FileDescriptor fd) throws IOException {
        try (NativeAddress remote = NativeAddress.remote(Descriptors.of(fd))) {
            return new InetSocketAddress(remote.host(), remote.port());
        }
    }

    @Implement
    private static int getIntOption0(FileDescriptor fd, boolean convert, int level, int option) throws IOException {
        if (level == SOL_SOCKET && option == SO_LINGER) {
            int[] onAndSeconds = SocketOptions.get(Descriptors.of(fd), level, option, 2);
            return onAndSeconds[0] != 0 ? onAndSeconds[1] : -1;
        }
        int value = SocketOptions.get(Descriptors.of(fd), level, option);
        // The kernel doubles a buffer's size to allow for its own bookkeeping.
        return convert && level == SOL_SOCKET && (option == SO_SNDBUF || option == SO_RCVBUF) ? value / 2 : value;
    }

    @Implement
    private static void setIntOption0(FileDescriptor fd, boolean convert, int level, int option, int value, boolean v6)
            throws IOException {
        int[] values = {value};
        if (level == SOL_SOCKET && option == SO_LINGER) {
            values = new int[] {value >= 0 ? 1 : 0, Math.max(value, 0)};
        } else if (convert && level == IPPROTO_IP && option == IP_TOS) {
            values[0] &= ~1;
        }
        SocketOptions.set(Descriptors.of(fd), level, option, values);
    }

    @Implement
    static int poll(FileDescriptor fd, int events, long millis) throws IOException {
        return Polling.await(Descriptors.of(fd), events, millis);
    }

    @Implement
    public static boolean pollConnect(FileDescriptor fd, long millis) throws IOException {
        int events = poll(fd, Polling.POLLOUT, millis);
        if (events != 0) {
            SocketErrors.check(-SocketOptions.get(Descriptors.of(fd), SOL_SOCKET, SocketOptions.SO_ERROR));
            SocketErrors.check((events & Polling.POLLHUP) != 0 ? -Errno.ENOTCONN : 0);
        }
        return events != 0;
    }

    @Implement
    static int available(FileDescriptor fd) throws IOException {
        return SocketErrors.check(Descriptors.waiting(Descriptors.of(fd)));
    }

    @Implement
    static int sendOOB(FileDescriptor fd, byte value) throws IOException {
        try (NativeMemory buffer = NativeMemory.ofInts(value)) {
            return ChannelCalls.status(Sockets.sendto(Descriptors.of(fd), buffer.address, 1, Sockets.MSG_OOB, 0, 0));
        }
    }
}
