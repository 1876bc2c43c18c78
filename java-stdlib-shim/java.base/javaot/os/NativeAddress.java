package javaot.os;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import jdk.internal.misc.Unsafe;

/** A {@code struct sockaddr} of any family, with its length in a word that a system call can update. */
public final class NativeAddress implements AutoCloseable {
    public static final int PORT = 2;
    public static final int IPV4_ADDRESS = 4;
    public static final int IPV4_SIZE = 16;
    public static final int IPV6_FLOW = 4;
    public static final int IPV6_ADDRESS = 8;
    public static final int IPV6_SCOPE = 24;
    public static final int IPV6_SIZE = 28;
    private static final int UNIX_PATH = 2;
    private static final int UNIX_SIZE = 110;
    private static final int CAPACITY = 128;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final NativeMemory memory = NativeMemory.zeroed(CAPACITY + Integer.BYTES);

    /** Room for a call to fill in. Until then it is the address that dissolves a datagram socket's association. */
    public NativeAddress() {
        this(Sockets.AF_UNSPEC, CAPACITY);
    }

    private NativeAddress(int family, int length) {
        memory.putShort(0, family);
        memory.putInt(CAPACITY, length);
    }

    /** For an IPv6 socket, an IPv4 address is mapped. */
    public static NativeAddress of(InetAddress host, int port, boolean forIPv6) throws SocketException {
        if (host instanceof Inet6Address && !Sockets.hasIPv6()) {
            throw new SocketException("Protocol family unavailable");
        }
        byte[] bytes = host.getAddress();
        if (forIPv6 && bytes.length == 4) {
            byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, bytes[0], bytes[1], bytes[2], bytes[3]};
            bytes = host.isAnyLocalAddress() ? new byte[mapped.length] : mapped;
        }
        return of(bytes, port, host instanceof Inet6Address scoped ? scoped.getScopeId() : 0);
    }

    /** From the 4 or 16 bytes of a host's address. */
    public static NativeAddress of(byte[] host, int port, int scope) {
        boolean ipv4 = host.length == 4;
        NativeAddress address =
                ipv4 ? new NativeAddress(Sockets.AF_INET, IPV4_SIZE) : new NativeAddress(Sockets.AF_INET6, IPV6_SIZE);
        address.memory.putShort(PORT, Character.reverseBytes((char) port));
        address.memory.put(ipv4 ? IPV4_ADDRESS : IPV6_ADDRESS, host, 0, host.length);
        address.memory.putInt(IPV6_SCOPE, scope);
        return address;
    }

    public static NativeAddress ofPath(byte[] path) throws SocketException {
        if (path.length + 1 >= UNIX_SIZE - UNIX_PATH) {
            throw new SocketException("Unix domain path too long");
        }
        NativeAddress address = new NativeAddress(Sockets.AF_UNIX, UNIX_SIZE);
        address.memory.put(UNIX_PATH, path, 0, path.length);
        return address;
    }

    public static NativeAddress local(int fd) throws SocketException {
        NativeAddress address = new NativeAddress();
        return address.filled(Sockets.getsockname(fd, address.address(), address.lengthAddress()));
    }

    public static NativeAddress remote(int fd) throws SocketException {
        NativeAddress address = new NativeAddress();
        return address.filled(Sockets.getpeername(fd, address.address(), address.lengthAddress()));
    }

    public static int familyAt(long address) {
        return UNSAFE.getChar(address);
    }

    /** The 4 or 16 bytes of the host in an Internet address. */
    public static byte[] hostBytesAt(long address) {
        return familyAt(address) == Sockets.AF_INET
                ? NativeMemory.bytesAt(address + IPV4_ADDRESS, 4)
                : NativeMemory.bytesAt(address + IPV6_ADDRESS, 16);
    }

    /** The host in an Internet address, under a name that may be null. A mapped address comes out as IPv4. */
    public static InetAddress hostAt(long address, String name) throws UnknownHostException {
        byte[] bytes = hostBytesAt(address);
        int scope = bytes.length == 4 ? 0 : UNSAFE.getInt(address + IPV6_SCOPE);
        return scope > 0 ? Inet6Address.getByAddress(name, bytes, scope) : InetAddress.getByAddress(name, bytes);
    }

    public long address() {
        return memory.address;
    }

    public long lengthAddress() {
        return memory.address + CAPACITY;
    }

    public int length() {
        return memory.getInt(CAPACITY);
    }

    public int family() {
        return familyAt(memory.address);
    }

    public InetAddress host() throws UnknownHostException {
        return hostAt(memory.address, null);
    }

    public int port() {
        return Character.reverseBytes((char) memory.getUnsignedShort(PORT));
    }

    public byte[] path() {
        return NativeMemory.stringAt(memory.address + UNIX_PATH);
    }

    @Override
    public void close() {
        memory.close();
    }

    private NativeAddress filled(int result) throws SocketException {
        if (result < 0) {
            close();
            SocketErrors.check(result);
        }
        return this;
    }
}
