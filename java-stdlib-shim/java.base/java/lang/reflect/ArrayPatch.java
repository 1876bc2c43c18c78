package java.lang.reflect;

import java.util.Objects;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Allocation;
import javaot.runtime.ArrayElements;
import javaot.runtime.Copies;
import javaot.runtime.Klasses;

/** Reflective access to arrays. A primitive travels boxed, so that widening is written once. */
@Patches("java.lang.reflect.Array")
final class ArrayPatch {
    private static final int MOST_DIMENSIONS = 255;

    private ArrayPatch() {}

    @Implement
    private static Object newArray(Class<?> component, int length) {
        return Allocation.newArray(component, length);
    }

    @Implement
    private static Object multiNewArray(Class<?> component, int[] dimensions) {
        int[] lengths = dimensions.clone();
        Class<?> type = Objects.requireNonNull(component);
        if (lengths.length == 0 || lengths.length > MOST_DIMENSIONS) {
            throw new IllegalArgumentException();
        }
        for (int i = 0; i < lengths.length; i++) {
            type = Klasses.mirror(((ClassKlassPatch) (Object) type).arrayKlass());
        }
        return Allocation.newMultiArray(type, lengths);
    }

    @Implement
    static int getLength(Object array) {
        int length = Copies.lengthOf(Objects.requireNonNull(array));
        if (length < 0) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return length;
    }

    @Implement
    static Object get(Object array, int index) {
        return ArrayElements.get(array, index);
    }

    @Implement
    static void set(Object array, int index, Object value) {
        ArrayElements.set(array, index, value);
    }

    @Implement
    static boolean getBoolean(Object array, int index) {
        return (Boolean) ArrayElements.getAs(boolean.class, array, index);
    }

    @Implement
    static byte getByte(Object array, int index) {
        return (Byte) ArrayElements.getAs(byte.class, array, index);
    }

    @Implement
    static char getChar(Object array, int index) {
        return (Character) ArrayElements.getAs(char.class, array, index);
    }

    @Implement
    static short getShort(Object array, int index) {
        return (Short) ArrayElements.getAs(short.class, array, index);
    }

    @Implement
    static int getInt(Object array, int index) {
        return (Integer) ArrayElements.getAs(int.class, array, index);
    }

    @Implement
    static long getLong(Object array, int index) {
        return (Long) ArrayElements.getAs(long.class, array, index);
    }

    @Implement
    static float getFloat(Object array, int index) {
        return (Float) ArrayElements.getAs(float.class, array, index);
    }

    @Implement
    static double getDouble(Object array, int index) {
        return (Double) ArrayElements.getAs(double.class, array, index);
    }

    @Implement
    static void setBoolean(Object array, int index, boolean value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setByte(Object array, int index, byte value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setChar(Object array, int index, char value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setShort(Object array, int index, short value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setInt(Object array, int index, int value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setLong(Object array, int index, long value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setFloat(Object array, int index, float value) {
        ArrayElements.setPrimitive(array, index, value);
    }

    @Implement
    static void setDouble(Object array, int index, double value) {
        ArrayElements.setPrimitive(array, index, value);
    }
}
