package sun.security.util;

/** A constant of the snapshot, so that code behind it is left out. */
final class DebugChoice {
    static final boolean IS_ON =
            System.getProperty("java.security.debug") != null || System.getProperty("java.security.auth.debug") != null;

    private DebugChoice() {}
}
