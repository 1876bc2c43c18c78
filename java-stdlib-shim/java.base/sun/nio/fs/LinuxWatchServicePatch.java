package sun.nio.fs;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Polling;
import javaot.os.Posix;
import javaot.os.Sockets;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.fs.LinuxWatchService")
final class LinuxWatchServicePatch {
    @Implement
    private static int eventSize() {
        return 16;
    }

    /** Of the watch, mask, cookie, length and name in a {@code struct inotify_event}. */
    @Implement
    private static int[] eventOffsets() {
        return new int[] {0, 4, 8, 12, 16};
    }

    @Implement
    private static int inotifyInit() throws UnixException {
        return UnixCalls.check(Posix.inotifyInit());
    }

    @Implement
    private static int inotifyAddWatch(int fd, long path, int mask) throws UnixException {
        return UnixCalls.check(Posix.inotifyAddWatch(fd, path, mask));
    }

    @Implement
    private static void inotifyRmWatch(int fd, int watch) throws UnixException {
        UnixCalls.check(Posix.inotifyRemoveWatch(fd, watch));
    }

    @Implement
    private static void configureBlocking(int fd, boolean blocking) throws UnixException {
        UnixCalls.check(Descriptors.setBlocking(fd, blocking));
    }

    @Implement
    private static void socketpair(int[] pair) throws UnixException {
        try (NativeMemory ends = NativeMemory.ofInts(0, 0)) {
            UnixCalls.check(Sockets.socketpair(Sockets.AF_UNIX, Sockets.SOCK_STREAM, 0, ends.address));
            pair[0] = ends.getInt(0);
            pair[1] = ends.getInt(Integer.BYTES);
        }
    }

    @Implement
    private static int poll(int first, int second) throws UnixException {
        try (NativeMemory requests = NativeMemory.ofInts(first, Polling.POLLIN, second, Polling.POLLIN)) {
            int ready = Polling.poll(requests.address, 2, -1);
            return ready == -Errno.EINTR ? 0 : UnixCalls.check(ready);
        }
    }
}
