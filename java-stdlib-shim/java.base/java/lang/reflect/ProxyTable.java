package java.lang.reflect;

import java.util.Arrays;
import javaot.reflect.MethodData;
import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import javaot.runtime.Vm;

/** Reads the compiler's table of thunks for proxies. Its {@code proxies} module defines the format. */
final class ProxyTable {
    private static final int TABLE = 2;
    private static final int KLASS = 0;
    private static final int SLOT = 1;
    private static final int THUNK = 2;
    private static final int DISPATCH_OFFSET = 3;
    private static final int COLUMNS = 4;
    private static final int NO_SLOT = -1;

    /** The table starts with these methods of {@code Object}. */
    static final int HASH_CODE = 0;
    static final int EQUALS = 1;
    static final int TO_STRING = 2;

    private ProxyTable() {}

    private static int rowCount() {
        return Vm.listLength((int) Intrinsics.table(TABLE)) / COLUMNS;
    }

    private static int cell(int row, int column) {
        return Vm.listItem((int) Intrinsics.table(TABLE), row * COLUMNS + column);
    }

    /** Whether compiled code allows for proxies that implement the interface. */
    static boolean admits(Class<?> type) {
        for (int row = 0, count = rowCount(); row < count; row++) {
            if (cell(row, KLASS) == Klasses.of(type)) {
                return true;
            }
        }
        return false;
    }

    /** The rows of the methods that a class with these interfaces has. */
    static int[] rowsFor(Class<?>[] interfaces) {
        int[] rows = new int[rowCount()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            boolean isInherited = row <= TO_STRING;
            for (Class<?> type : interfaces) {
                isInherited |= Klasses.isSubtype(Klasses.of(type), cell(row, KLASS));
            }
            if (isInherited && cell(row, SLOT) != NO_SLOT) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    /** The offset in an interface row, and then the code, of each of these rows that has a thunk. */
    static int[] entries(int[] rows) {
        int[] entries = new int[2 * rows.length];
        int count = 0;
        for (int row : rows) {
            if (cell(row, THUNK) != 0) {
                entries[count++] = cell(row, DISPATCH_OFFSET);
                entries[count++] = cell(row, THUNK);
            }
        }
        return Arrays.copyOf(entries, count);
    }

    static MethodData method(int row) {
        return MethodData.at(Klasses.mirror(cell(row, KLASS)), cell(row, SLOT));
    }
}
