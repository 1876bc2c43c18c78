package sun.nio.ch;

import java.io.IOException;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Polling;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.EventFD")
final class EventFDPatch {
    @Implement
    private static int eventfd0() throws IOException {
        return Errno.check(Polling.eventfd(0, 0));
    }

    @Implement
    private static int set0(int fd) throws IOException {
        try (NativeMemory one = NativeMemory.ofLongs(1)) {
            return ChannelCalls.status(Posix.write(fd, one.address, Long.BYTES));
        }
    }
}
