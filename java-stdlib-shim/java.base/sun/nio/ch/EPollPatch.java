package sun.nio.ch;

import java.io.IOException;
import javaot.os.Errno;
import javaot.os.Polling;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.EPoll")
final class EPollPatch {
    @Implement private static int eventSize() { return Polling.epollEventSize(); }
    @Implement private static int eventsOffset() { return 0; }
    @Implement private static int dataOffset() { return Polling.epollEventSize() - Long.BYTES; }

    @Implement
    static int create() throws IOException {
        return Errno.check(Polling.epollCreate());
    }

    /** Returns the error number. */
    @Implement
    static int ctl(int epoll, int operation, int fd, int events) {
        return -Polling.epollControl(epoll, operation, fd, events);
    }

    @Implement
    static int wait(int epoll, long events, int capacity, int millis) throws IOException {
        return ChannelCalls.status(Polling.epollWait(epoll, events, capacity, millis));
    }
}
