package javaot.reflect;

/** The classes of the image, by name. */
public final class ClassTable {
    private ClassTable() {}

    /** Null if there is none. It initialises nothing. */
    public static native Class<?> find(String binaryName);
}
