package jdk.internal.misc;

import java.lang.reflect.Field;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.reflect.FieldData;

@Patches("jdk.internal.misc.Unsafe")
final class UnsafeFieldsPatch {
    private UnsafeFieldsPatch() {}

    @Implement
    private long objectFieldOffset1(Class<?> type, String name) {
        FieldData field = FieldData.declared(type, name, null);
        if (field == null) {
            throw new InternalError(name);
        }
        return field.offset();
    }

    @Implement
    private long objectFieldOffset0(Field field) {
        return checked(field, false).offset();
    }

    @Implement
    private long staticFieldOffset0(Field field) {
        return checked(field, true).offset();
    }

    @Implement
    private Object staticFieldBase0(Field field) {
        return checked(field, true).holder;
    }

    private static FieldData checked(Field field, boolean isStatic) {
        FieldData data = FieldData.of(field);
        if (data.isStatic() != isStatic) {
            throw new IllegalArgumentException();
        }
        return data;
    }
}
