package sun.nio.fs;

import javaot.boot.BuildTarget;

/** The flags of {@code open} whose values depend on the CPU. The JDK's classes have those of its own compiled in. */
public final class UnixFlags {
    private UnixFlags() {}

    public static int direct() {
        return BuildTarget.isAArch64() ? 0200000 : 040000;
    }

    private static int noFollow() {
        return BuildTarget.isAArch64() ? 0100000 : 0400000;
    }

    /** Turns the JDK's flags into the target's. */
    static int forTarget(int flags) {
        return flags & ~(UnixConstants.O_DIRECT | UnixConstants.O_NOFOLLOW)
                | ((flags & UnixConstants.O_DIRECT) != 0 ? direct() : 0)
                | ((flags & UnixConstants.O_NOFOLLOW) != 0 ? noFollow() : 0);
    }
}
