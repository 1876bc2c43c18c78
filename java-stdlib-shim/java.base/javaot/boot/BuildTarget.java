package javaot.boot;

/** What the build compiles for, which need not be what the JDK was made for. The compiler folds the answer. */
public final class BuildTarget {
    private BuildTarget() {}

    /** If not, it is x86-64. */
    public static native boolean isAArch64();
}
