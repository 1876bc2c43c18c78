package jdk.internal.io;

import java.io.IOException;
import javaot.os.Errno;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("jdk.internal.io.JdkConsoleImpl")
final class JdkConsoleImplPatch {
    @Implement
    private static boolean echo(boolean on) throws IOException {
        return Errno.check(Posix.setEcho(0, on)) != 0;
    }
}
