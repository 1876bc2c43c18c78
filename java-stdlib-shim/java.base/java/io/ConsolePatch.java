package java.io;

import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.io.Console")
final class ConsolePatch {
    /** A bit for each standard stream that is a terminal. */
    @Implement(onlyIn = "25.0.3 and later")
    private static int ttyStatus() {
        return Posix.isatty(0) | Posix.isatty(1) << 1 | Posix.isatty(2) << 2;
    }

    @Implement(onlyIn = "25.0.2 and earlier")
    private static boolean istty() {
        return Posix.isatty(0) != 0 && Posix.isatty(1) != 0;
    }
}
