package sun.nio.ch;

import java.io.IOException;
import javaot.os.SocketErrors;
import javaot.os.SocketOptions;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.UnixAsynchronousSocketChannelImpl")
final class UnixAsynchronousSocketChannelImplPatch {
    @Implement
    private static void checkConnect(int fd) throws IOException {
        SocketErrors.check(-SocketOptions.get(fd, SocketOptions.SOL_SOCKET, SocketOptions.SO_ERROR));
    }
}
