package javaot.os;

import java.net.SocketException;

/** Socket options whose values are one or more {@code int}s. */
public final class SocketOptions {
    public static final int IPPROTO_IP = 0;
    public static final int SOL_SOCKET = 1;
    public static final int IPPROTO_TCP = 6;
    public static final int IPPROTO_IPV6 = 41;
    public static final int SO_TYPE = 3;
    public static final int SO_ERROR = 4;

    private SocketOptions() {}

    /** Returns 0 or a negated error number. */
    public static int trySet(int fd, int level, int option, int... values) {
        try (NativeMemory memory = NativeMemory.ofInts(values)) {
            return Sockets.setsockopt(fd, level, option, memory.address, values.length * Integer.BYTES);
        }
    }

    public static void set(int fd, int level, int option, int... values) throws SocketException {
        check(trySet(fd, level, option, values));
    }

    public static int get(int fd, int level, int option) throws SocketException {
        return get(fd, level, option, 1)[0];
    }

    public static int[] get(int fd, int level, int option, int count) throws SocketException {
        int[] values = new int[count];
        try (NativeMemory memory = NativeMemory.ofInts(values);
                NativeMemory length = NativeMemory.ofInts(count * Integer.BYTES)) {
            check(Sockets.getsockopt(fd, level, option, memory.address, length.address));
            for (int i = 0; i < count; i++) {
                values[i] = memory.getInt(i * Integer.BYTES);
            }
        }
        return values;
    }

    private static void check(int result) throws SocketException {
        if (result < 0) {
            throw new SocketException(Errno.message(-result));
        }
    }
}
