package jdk.net;

import static javaot.os.SocketOptions.IPPROTO_IP;
import static javaot.os.SocketOptions.IPPROTO_IPV6;
import static javaot.os.SocketOptions.IPPROTO_TCP;
import static javaot.os.SocketOptions.SOL_SOCKET;

import java.net.SocketException;
import javaot.os.Errno;
import javaot.os.SocketOptions;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.net.LinuxSocketOptions")
final class LinuxSocketOptionsPatch {
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_QUICKACK = 12;
    private static final int SO_PEERCRED = 17;
    private static final int SO_INCOMING_NAPI_ID = 56;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IPV6_MTU_DISCOVER = 23;
    private static final int IP_PMTUDISC_DONT = 0;
    private static final int IP_PMTUDISC_DO = 2;

    @Replace(name = "<clinit>", why = "The natives are part of the executable.")
    private static void initialize() {}

    @Implement private static boolean keepAliveOptionsSupported0() { return true; }
    @Implement private static boolean quickAckSupported0() { return true; }
    @Implement private static boolean incomingNapiIdSupported0() { return true; }

    @Implement
    private static void setTcpKeepAliveProbes0(int fd, int count) throws SocketException {
        SocketOptions.set(fd, IPPROTO_TCP, TCP_KEEPCNT, count);
    }

    @Implement
    private static int getTcpKeepAliveProbes0(int fd) throws SocketException {
        return SocketOptions.get(fd, IPPROTO_TCP, TCP_KEEPCNT);
    }

    @Implement
    private static void setTcpKeepAliveTime0(int fd, int seconds) throws SocketException {
        SocketOptions.set(fd, IPPROTO_TCP, TCP_KEEPIDLE, seconds);
    }

    @Implement
    private static int getTcpKeepAliveTime0(int fd) throws SocketException {
        return SocketOptions.get(fd, IPPROTO_TCP, TCP_KEEPIDLE);
    }

    @Implement
    private static void setTcpKeepAliveIntvl0(int fd, int seconds) throws SocketException {
        SocketOptions.set(fd, IPPROTO_TCP, TCP_KEEPINTVL, seconds);
    }

    @Implement
    private static int getTcpKeepAliveIntvl0(int fd) throws SocketException {
        return SocketOptions.get(fd, IPPROTO_TCP, TCP_KEEPINTVL);
    }

    @Implement
    private static void setQuickAck0(int fd, boolean on) throws SocketException {
        SocketOptions.set(fd, IPPROTO_TCP, TCP_QUICKACK, on ? 1 : 0);
    }

    @Implement
    private static boolean getQuickAck0(int fd) throws SocketException {
        return SocketOptions.get(fd, IPPROTO_TCP, TCP_QUICKACK) != 0;
    }

    @Implement
    private static void setIpDontFragment0(int fd, boolean on, boolean ipv6) throws SocketException {
        int mode = on ? IP_PMTUDISC_DO : IP_PMTUDISC_DONT;
        if (ipv6) {
            SocketOptions.set(fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER, mode);
        }
        SocketOptions.set(fd, IPPROTO_IP, IP_MTU_DISCOVER, mode);
    }

    @Implement
    private static boolean getIpDontFragment0(int fd, boolean ipv6) throws SocketException {
        int level = ipv6 ? IPPROTO_IPV6 : IPPROTO_IP;
        return SocketOptions.get(fd, level, ipv6 ? IPV6_MTU_DISCOVER : IP_MTU_DISCOVER) == IP_PMTUDISC_DO;
    }

    /** The user's id above the group's. */
    @Implement
    private static long getSoPeerCred0(int fd) throws SocketException {
        int[] processUserGroup = SocketOptions.get(fd, SOL_SOCKET, SO_PEERCRED, 3);
        if (processUserGroup[1] == -1) {
            throw new SocketException(Errno.message(Errno.ENOTCONN));
        }
        return (long) processUserGroup[1] << 32 | Integer.toUnsignedLong(processUserGroup[2]);
    }

    @Implement
    private static int getIncomingNapiId0(int fd) throws SocketException {
        return SocketOptions.get(fd, SOL_SOCKET, SO_INCOMING_NAPI_ID);
    }
}
