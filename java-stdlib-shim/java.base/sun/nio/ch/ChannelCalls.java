package sun.nio.ch;

import java.io.IOException;
import javaot.os.Errno;

/** Turns the results of system calls into counts, {@link IOStatus} values and exceptions. */
final class ChannelCalls {
    private ChannelCalls() {}

    /** Whether the call would have blocked or was interrupted, so that the channel tries again. */
    static boolean isTransient(long result) {
        return result == -Errno.EAGAIN || result == -Errno.EINTR;
    }

    static long status(long result) throws IOException {
        if (isTransient(result)) {
            return result == -Errno.EAGAIN ? IOStatus.UNAVAILABLE : IOStatus.INTERRUPTED;
        }
        return Errno.check(result);
    }

    static int status(int result) throws IOException {
        return (int) status((long) result);
    }

    static long readStatus(long result) throws IOException {
        return result == 0 ? IOStatus.EOF : status(result);
    }

    static int readStatus(int result) throws IOException {
        return (int) readStatus((long) result);
    }
}
