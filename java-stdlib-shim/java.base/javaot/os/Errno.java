package javaot.os;

import java.io.IOException;

/** Linux's error numbers, and the exceptions that the JDK makes of them. */
public final class Errno {
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int ECHILD = 10;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EEXIST = 17;
    public static final int EXDEV = 18;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int ETXTBSY = 26;
    public static final int ERANGE = 34;
    public static final int ENOSYS = 38;
    public static final int ENOPROTOOPT = 92;
    public static final int EOPNOTSUPP = 95;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ECONNABORTED = 103;
    public static final int ECONNRESET = 104;
    public static final int ENOTCONN = 107;
    public static final int ETIMEDOUT = 110;
    public static final int ECONNREFUSED = 111;
    public static final int EHOSTUNREACH = 113;
    public static final int EINPROGRESS = 115;
    public static final int ECANCELED = 125;

    private Errno() {}

    /** The C library's words for an error, such as "No such file or directory". */
    public static String message(int errno) {
        return NativeMemory.asciiAt(strerror(errno));
    }

    /** Passes on the result of a call, or throws the failure that it stands for. */
    public static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(message((int) -result));
        }
        return result;
    }

    public static int check(int result) throws IOException {
        return (int) check((long) result);
    }

    private static native long strerror(int errno);
}
