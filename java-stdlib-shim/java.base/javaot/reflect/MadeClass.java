package javaot.reflect;

/**
 * Describes a class that was made at run time, and so has no {@link ClassData}. It declares no fields, and each of its
 * methods and constructors is reached through one of a supertype.
 */
public abstract class MadeClass {
    protected MadeClass() {}

    /** Null for any other class. */
    public static MadeClass of(Class<?> type) {
        return ((MadeClassPatch) (Object) type).made;
    }

    protected abstract MethodData[] methods();

    /** The supertype that has the method in this slot. */
    protected abstract Class<?> inheritedFrom(int slot);

    /** The method's slot in that supertype. */
    protected abstract int inheritedSlot(int slot);
}
