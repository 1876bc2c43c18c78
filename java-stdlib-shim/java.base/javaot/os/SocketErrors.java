package javaot.os;

import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;

/** The exceptions that the JDK's sockets make of error numbers. */
public final class SocketErrors {
    private SocketErrors() {}

    /** Passes on the result of a call, or throws the failure that it stands for. */
    public static int check(int result) throws SocketException {
        if (result >= 0) {
            return result;
        }
        String message = Errno.message(-result);
        throw switch (-result) {
            case Errno.ECONNREFUSED, Errno.ETIMEDOUT, Errno.ENOTCONN -> new ConnectException(message);
            case Errno.EHOSTUNREACH -> new NoRouteToHostException(message);
            case Errno.EADDRINUSE, Errno.EADDRNOTAVAIL, Errno.EACCES -> new BindException(message);
            default -> new SocketException(message);
        };
    }
}
