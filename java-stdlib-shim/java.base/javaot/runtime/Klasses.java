package javaot.runtime;

/** Reads Klasses, given by their addresses. 0 stands for none; texts and lists are for {@link Vm} to decode. */
public final class Klasses {
    private Klasses() {}

    public static int of(Class<?> type) {
        return ((ClassKlassPatch) (Object) type).klass;
    }

    public static native Class<?> mirror(int klass);

    public static native boolean isSubtype(int subtype, int supertype);

    public static native boolean isHidden(int klass);

    public static native int superclass(int klass);

    /** A list of Klasses. */
    public static native int interfaces(int klass);

    /** A text, which arrays may lack. */
    public static native int name(int klass);

    /** A text. */
    public static native int sourceFile(int klass);

    public static native int initializer(int klass);

    public static native int metadata(int klass);

    /** The address from which the entries of interface methods are offset. */
    public static native int interfaceRow(int klass);

    public static native int elementSize(int arrayKlass);

    public static native int arrayInImage(int componentKlass);

    /** Makes an array Klass and its blank mirror, or returns 0 if there is no room. */
    public static native int makeArray(int componentKlass);

    /** The same for a subclass that adds interfaces. The entries of their methods are pairs of an offset and code. */
    public static native int makeSubclass(int parent, int[] interfaces, int[] entries, boolean isHidden);

    /** Whether compiled code allows for instances of exactly this class. */
    public static native boolean hasInstances(int klass);
}
