package javaot.reflect;

import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import jdk.internal.misc.Unsafe;
import sun.invoke.util.Wrapper;

/** Finds the executable's classes by name, whatever their loader, and initialises none of them. */
public final class ClassTable {
    private static final int TABLE = 1;
    private static final int ROW_SIZE = 8;

    private ClassTable() {}

    /** The class with this binary name, or null. The build-time interpreter has its own version of this. */
    public static Class<?> find(String name) {
        for (long row = firstRow(name); hasHash(row, name); row += ROW_SIZE) {
            Class<?> candidate = Klasses.mirror(word(row + Integer.BYTES));
            if (candidate != null && candidate.getName().equals(name)) {
                return candidate;
            }
        }
        return null;
    }

    /** As {@link #find}, but it throws where {@code java} would find a class that the executable lacks. */
    public static Class<?> findUnlessAbsent(String name) {
        Class<?> found = find(name);
        if (found == null && hasHash(firstRow(name), name) && word(firstRow(name) + Integer.BYTES) == 0) {
            throw new LeftOutError("The class " + name, name);
        }
        return found;
    }

    /** The class with this internal name, which another class refers to. */
    public static Class<?> resolve(String internalName) {
        String name = internalName.replace('/', '.');
        Class<?> found = find(name);
        if (found == null) {
            throw (Error) new NoClassDefFoundError(internalName).initCause(new ClassNotFoundException(name));
        }
        return found;
    }

    /** The type whose descriptor lies between two indices of the text. */
    public static Class<?> resolve(String text, int start, int end) {
        return switch (text.charAt(start)) {
            case '[' -> resolve(text, start + 1, end).arrayType();
            case 'L' -> resolve(text.substring(start + 1, end - 1));
            default -> Wrapper.forBasicType(text.charAt(start)).primitiveType();
        };
    }

    public static int classCount() {
        int count = 0;
        for (int i = 0; i < rowCount(); i++) {
            count += word(row(i) + Integer.BYTES) == 0 ? 0 : 1;
        }
        return count;
    }

    private static boolean hasHash(long row, String name) {
        return row < row(rowCount()) && word(row) == name.hashCode();
    }

    private static long firstRow(String name) {
        int low = 0;
        for (int high = rowCount(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (word(row(middle)) < name.hashCode()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return row(low);
    }

    private static int rowCount() {
        return word(Intrinsics.table(TABLE));
    }

    private static long row(int index) {
        return Intrinsics.table(TABLE) + Integer.BYTES + (long) ROW_SIZE * index;
    }

    static int word(long address) {
        return Unsafe.getUnsafe().getInt(address);
    }
}
