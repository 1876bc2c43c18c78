package javaot.runtime;

import java.util.Objects;
import jdk.internal.vm.annotation.Hidden;

/** Arrays whose type or number of dimensions compiled code does not handle itself. */
public final class Allocation {
    private Allocation() {}

    @Hidden
    public static Object newArray(Class<?> component, int length) {
        ClassKlassPatch mirror = (ClassKlassPatch) (Object) Objects.requireNonNull(component);
        checkLength(length);
        return Intrinsics.newArray(mirror.arrayKlass(), length);
    }

    @Hidden
    public static Object newMultiArray(Class<?> arrayType, int[] lengths) {
        for (int length : lengths) {
            checkLength(length);
        }
        return newLevel(arrayType, lengths, 0);
    }

    @Hidden
    private static Object newLevel(Class<?> arrayType, int[] lengths, int level) {
        Object array = Intrinsics.newArray(Klasses.of(arrayType), lengths[level]);
        if (level + 1 < lengths.length) {
            Object[] rows = (Object[]) array;
            for (int i = 0; i < rows.length; i++) {
                rows[i] = newLevel(arrayType.getComponentType(), lengths, level + 1);
            }
        }
        return array;
    }

    @Hidden
    private static void checkLength(int length) {
        if (length < 0) {
            Throws.negativeArraySize(length);
        }
    }
}
