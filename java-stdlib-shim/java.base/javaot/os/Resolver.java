package javaot.os;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** Host names and addresses, through the C library's resolver. */
public final class Resolver {
    private static final int NI_MAXHOST = 1025;
    private static final int ECHO_PORT = 7;
    // Offsets in a struct addrinfo.
    private static final int AI_ADDR = 24;
    private static final int AI_NEXT = 40;

    private Resolver() {}

    public static String localHostName() {
        try (NativeMemory name = NativeMemory.zeroed(NI_MAXHOST + 1)) {
            return gethostname(name.address, NI_MAXHOST) == 0 ? NativeMemory.textAt(name.address) : "localhost";
        }
    }

    /** The addresses of a host, of the families and in the order that the {@link LookupPolicy} bits ask for. */
    public static InetAddress[] addressesOf(String host, int policy) throws UnknownHostException {
        int family = switch (policy & (LookupPolicy.IPV4 | LookupPolicy.IPV6)) {
            case LookupPolicy.IPV4 -> Sockets.AF_INET;
            case LookupPolicy.IPV6 -> Sockets.AF_INET6;
            default -> Sockets.AF_UNSPEC;
        };
        List<InetAddress> first = new ArrayList<>();
        List<InetAddress> last = new ArrayList<>();
        try (NativeMemory name = NativeMemory.of(host); NativeMemory list = NativeMemory.ofLongs(0)) {
            long error = lookUp(name.address, family, list.address);
            if (error != 0) {
                throw new UnknownHostException(host + ": " + NativeMemory.asciiAt(error));
            }
            Unsafe unsafe = Unsafe.getUnsafe();
            for (long entry = list.getLong(0); entry != 0; entry = unsafe.getLong(entry + AI_NEXT)) {
                InetAddress address = NativeAddress.hostAt(unsafe.getLong(entry + AI_ADDR), host);
                int otherFirst = address instanceof Inet4Address ? LookupPolicy.IPV6_FIRST : LookupPolicy.IPV4_FIRST;
                List<InetAddress> group = (policy & otherFirst) != 0 ? last : first;
                if (!group.contains(address)) {
                    group.add(address);
                }
            }
            freeaddrinfo(list.getLong(0));
        }
        first.addAll(last);
        return first.toArray(new InetAddress[0]);
    }

    public static String nameOf(byte[] host) throws UnknownHostException {
        try (NativeAddress address = NativeAddress.of(host, 0, 0); NativeMemory name = new NativeMemory(NI_MAXHOST)) {
            if (!reverseLookUp(address.address(), address.length(), name.address, NI_MAXHOST)) {
                throw new UnknownHostException();
            }
            return NativeMemory.textAt(name.address);
        }
    }

    /** Probes as the JDK does without the right to send ICMP: a host that takes or refuses a connection is there. */
    public static boolean isReachable(byte[] host, int scope, int millis, byte[] from, int fromScope, int hops)
            throws SocketException {
        boolean ipv4 = host.length == 4;
        int fd = SocketErrors.check(Sockets.socket(ipv4 ? Sockets.AF_INET : Sockets.AF_INET6, Sockets.SOCK_STREAM, 0));
        try (NativeAddress target = NativeAddress.of(host, ECHO_PORT, Math.max(scope, 0))) {
            if (hops > 0) {
                int ipTtl = 2;
                int ipv6UnicastHops = 16;
                int level = ipv4 ? SocketOptions.IPPROTO_IP : SocketOptions.IPPROTO_IPV6;
                SocketOptions.set(fd, level, ipv4 ? ipTtl : ipv6UnicastHops, hops);
            }
            if (from != null) {
                try (NativeAddress source = NativeAddress.of(from, 0, Math.max(fromScope, 0))) {
                    SocketErrors.check(Sockets.bind(fd, source.address(), source.length()));
                }
            }
            Descriptors.setBlocking(fd, false);
            int error = -Sockets.connect(fd, target.address(), target.length());
            if (error == Errno.EINPROGRESS && Polling.await(fd, Polling.POLLOUT, millis) != 0) {
                error = SocketOptions.get(fd, SocketOptions.SOL_SOCKET, SocketOptions.SO_ERROR);
            }
            return error == 0 || error == Errno.ECONNREFUSED;
        } finally {
            Posix.close(fd);
        }
    }

    /** Stores the address of a list of {@code struct addrinfo}. Returns 0, or the address of a message. */
    private static native long lookUp(long name, int family, long listAddress);
    private static native void freeaddrinfo(long list);
    private static native boolean reverseLookUp(long address, int length, long name, int size);
    private static native int gethostname(long name, int size);
}
