package javaot.os;

import javaot.patch.SetAtRunTime;

/** The C library's calls on sockets, by the conventions of {@link Posix}. None is restarted after a signal. */
public final class Sockets {
    public static final int AF_UNSPEC = 0;
    public static final int AF_UNIX = 1;
    public static final int AF_INET = 2;
    public static final int AF_INET6 = 10;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;
    public static final int MSG_OOB = 1;

    @SetAtRunTime(why = "It depends on the machine.")
    private static Boolean hasIPv6;

    private Sockets() {}

    public static native int socket(int family, int type, int protocol);
    public static native int socketpair(int family, int type, int protocol, long ends);
    public static native int bind(int fd, long address, int length);
    public static native int listen(int fd, int backlog);
    public static native int connect(int fd, long address, int length);
    public static native int accept(int fd, long address, long lengthAddress);
    public static native int shutdown(int fd, int how);
    public static native int getsockname(int fd, long address, long lengthAddress);
    public static native int getpeername(int fd, long address, long lengthAddress);
    public static native int getsockopt(int fd, int level, int option, long value, long lengthAddress);
    public static native int setsockopt(int fd, int level, int option, long value, int length);
    public static native int sendto(int fd, long buffer, int length, int flags, long address, int addressLength);
    public static native int recvfrom(int fd, long buffer, int length, int flags, long address, long lengthAddress);

    /** The process's one socket whose peer has gone, so that reads end and writes fail at once. */
    public static native int deadSocket();

    public static boolean hasFamily(int family) {
        int fd = socket(family, SOCK_STREAM, 0);
        return fd >= 0 && Posix.close(fd) == 0;
    }

    /** Whether the kernel has IPv6, some interface has an address for it, and the user has not turned it off. */
    public static boolean hasIPv6() {
        if (hasIPv6 == null) {
            hasIPv6 = !Boolean.getBoolean("java.net.preferIPv4Stack")
                    && hasFamily(AF_INET6)
                    && !ProcessStatus.readText("/proc/net/if_inet6").isEmpty();
        }
        return hasIPv6;
    }
}
