package sun.nio.fs;

/** Flags whose values depend on the CPU, as the JDK knows them. */
public final class UnixFlags {
    public static final int O_DIRECT = UnixConstants.O_DIRECT;

    private UnixFlags() {}
}
