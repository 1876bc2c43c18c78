package javaot.os;

import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** One address of a network interface, as {@code getifaddrs} lists them. */
public final class InterfaceEntry {
    public static final int IFF_UP = 0x1;
    public static final int IFF_BROADCAST = 0x2;
    public static final int IFF_LOOPBACK = 0x8;
    public static final int IFF_POINTOPOINT = 0x10;
    public static final int IFF_RUNNING = 0x40;
    public static final int IFF_MULTICAST = 0x1000;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long SIOCGIFFLAGS = 0x8913;
    private static final long SIOCGIFMTU = 0x8921;
    private static final long SIOCGIFHWADDR = 0x8927;
    private static final long SIOCGIFINDEX = 0x8933;
    private static final int IFREQ_SIZE = 40;
    private static final int IFNAMSIZ = 16;

    public final String name;
    /** 4 or 16 bytes. */
    public final byte[] address;
    /** 4 bytes, or null. */
    public final byte[] broadcast;
    public final int prefixLength;

    /** Reads a {@code struct ifaddrs}. */
    private InterfaceEntry(long entry) {
        name = NativeMemory.textAt(UNSAFE.getLong(entry + 8));
        address = NativeAddress.hostBytesAt(UNSAFE.getLong(entry + 24));
        long peer = (UNSAFE.getInt(entry + 16) & IFF_BROADCAST) != 0 ? UNSAFE.getLong(entry + 40) : 0;
        broadcast = peer != 0 && address.length == 4 ? NativeAddress.hostBytesAt(peer) : null;
        int bits = 0;
        for (byte part : NativeAddress.hostBytesAt(UNSAFE.getLong(entry + 32))) {
            bits += Integer.bitCount(part & 0xff);
        }
        prefixLength = bits;
    }

    /** The Internet addresses of all interfaces. */
    public static List<InterfaceEntry> all() throws SocketException {
        List<InterfaceEntry> entries = new ArrayList<>();
        try (NativeMemory list = NativeMemory.ofLongs(0)) {
            SocketErrors.check(getifaddrs(list.address));
            for (long entry = list.getLong(0); entry != 0; entry = UNSAFE.getLong(entry)) {
                long address = UNSAFE.getLong(entry + 24);
                int family = address == 0 ? Sockets.AF_UNSPEC : NativeAddress.familyAt(address);
                if (family == Sockets.AF_INET || (family == Sockets.AF_INET6 && Sockets.hasIPv6())) {
                    entries.add(new InterfaceEntry(entry));
                }
            }
            freeifaddrs(list.getLong(0));
        }
        return entries;
    }

    public static boolean hasFlags(String name, int flags) throws SocketException {
        return (ask(name, SIOCGIFFLAGS) & flags) == flags;
    }

    public static int indexOf(String name) throws SocketException {
        return (int) ask(name, SIOCGIFINDEX);
    }

    public static int mtuOf(String name) throws SocketException {
        return (int) ask(name, SIOCGIFMTU);
    }

    /** Null if the interface has none. */
    public static byte[] hardwareAddressOf(String name) throws SocketException {
        long bits = ask(name, SIOCGIFHWADDR) >>> Short.SIZE;
        byte[] bytes = new byte[6];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (bits >>> i * Byte.SIZE);
        }
        return bits == 0 ? null : bytes;
    }

    /** The first eight bytes of the answer to a request about an interface. */
    private static long ask(String name, long request) throws SocketException {
        int fd = SocketErrors.check(Sockets.socket(Sockets.AF_INET, Sockets.SOCK_DGRAM, 0));
        try (NativeMemory ifreq = NativeMemory.zeroed(IFREQ_SIZE)) {
            byte[] bytes = NativeText.encode(name);
            ifreq.put(0, bytes, 0, Math.min(bytes.length, IFNAMSIZ - 1));
            SocketErrors.check(Posix.ioctl(fd, request, ifreq.address));
            return ifreq.getLong(IFNAMSIZ);
        } finally {
            Posix.close(fd);
        }
    }

    private static native int getifaddrs(long listAddress);
    private static native void freeifaddrs(long list);
}
