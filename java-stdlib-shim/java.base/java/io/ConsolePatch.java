package java.io;

import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.io.Console")
final class ConsolePatch {
    @Implement
    private static int ttyStatus() {
        return Posix.isatty(0) * Console.TTY_STDIN_MASK
                | Posix.isatty(1) * Console.TTY_STDOUT_MASK
                | Posix.isatty(2) * Console.TTY_STDERR_MASK;
    }
}
