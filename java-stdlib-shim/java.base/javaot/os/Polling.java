package javaot.os;

import java.net.SocketException;

/** Waiting for descriptors, by the conventions of {@link Posix}. No call is restarted after a signal. */
public final class Polling {
    public static final short POLLIN = 1;
    public static final short POLLOUT = 4;
    public static final short POLLERR = 8;
    public static final short POLLHUP = 16;
    public static final short POLLNVAL = 32;

    private Polling() {}

    public static native int poll(long requests, int count, int millis);
    public static native int eventfd(int value, int flags);
    public static native int epollCreate();
    public static native int epollControl(int epoll, int operation, int fd, int events);
    public static native int epollWait(int epoll, long events, int capacity, int millis);
    /** The size of a {@code struct epoll_event}, which ends with its eight bytes of data. */
    public static native int epollEventSize();

    public static native long currentThread();
    /** Makes the system call that a thread is blocked in return {@code EINTR}. */
    public static native int wake(long thread);

    /** Returns the events that happened, or 0 after a timeout or a signal. A negative time has no end. */
    public static int await(int fd, int events, long millis) throws SocketException {
        try (NativeMemory request = NativeMemory.ofInts(fd, events)) {
            int ready = poll(request.address, 1, Math.clamp(millis, -1, Integer.MAX_VALUE));
            return ready == -Errno.EINTR || SocketErrors.check(ready) == 0 ? 0 : request.getUnsignedShort(6);
        }
    }
}
