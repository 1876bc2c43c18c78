package javaot.boot;

import java.util.Arrays;
import jdk.internal.vm.annotation.Stable;

/** What the manifests of the application's jars say about its packages. */
public final class Packages {
    /** The title, version and vendor of the specification, and then of the implementation. */
    private static final int ATTRIBUTES = 6;

    /** For each package, its name and its attributes. */
    @Stable static String[] described;

    private Packages() {}

    /** Null if no manifest describes the package. */
    public static String[] attributes(String name) {
        for (int at = 0; at < described.length; at += 1 + ATTRIBUTES) {
            if (described[at].equals(name)) {
                return Arrays.copyOfRange(described, at + 1, at + 1 + ATTRIBUTES);
            }
        }
        return null;
    }
}
