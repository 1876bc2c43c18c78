package javaot.boot;

/** Tells the build-time interpreter from the executable. */
public final class BuildTime {
    private BuildTime() {}

    /** The interpreter answers true instead. */
    public static boolean isNow() {
        return false;
    }
}
