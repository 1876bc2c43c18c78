package javaot.bulk;

/** What {@code --math} allows. The compiler folds both. */
public final class Tiers {
    private Tiers() {}

    public static native boolean hasIntrinsics();

    public static native boolean hasStubs();
}
