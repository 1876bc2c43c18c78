package javaot.runtime;

import jdk.internal.vm.annotation.Hidden;

/** Reads and writes boxed elements of arrays of any type, with the checks and messages of {@code reflect.Array}. */
public final class ArrayElements {
    private ArrayElements() {}

    @Hidden
    public static Object get(Object array, int index) {
        checkIndex(array, index);
        if (array instanceof Object[] objects) {
            return objects[index];
        } else if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof byte[] bytes) {
            return bytes[index];
        } else if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof double[] doubles) {
            return doubles[index];
        } else if (array instanceof char[] chars) {
            return chars[index];
        } else if (array instanceof float[] floats) {
            return floats[index];
        } else if (array instanceof short[] shorts) {
            return shorts[index];
        }
        return ((boolean[]) array)[index];
    }

    @Hidden
    public static void set(Object array, int index, Object value) {
        checkIndex(array, index);
        Class<?> component = array.getClass().getComponentType();
        if (array instanceof Object[] objects) {
            if (value != null && !component.isInstance(value)) {
                throw new IllegalArgumentException("array element type mismatch");
            }
            objects[index] = value;
            return;
        }
        Object element = widen(value, component);
        if (array instanceof int[] ints) {
            ints[index] = (Integer) element;
        } else if (array instanceof byte[] bytes) {
            bytes[index] = (Byte) element;
        } else if (array instanceof long[] longs) {
            longs[index] = (Long) element;
        } else if (array instanceof double[] doubles) {
            doubles[index] = (Double) element;
        } else if (array instanceof char[] chars) {
            chars[index] = (Character) element;
        } else if (array instanceof float[] floats) {
            floats[index] = (Float) element;
        } else if (array instanceof short[] shorts) {
            shorts[index] = (Short) element;
        } else {
            ((boolean[]) array)[index] = (Boolean) element;
        }
    }

    @Hidden
    public static Object getAs(Class<?> type, Object array, int index) {
        return widen(get(requirePrimitives(array), index), type);
    }

    @Hidden
    public static void setPrimitive(Object array, int index, Object value) {
        set(requirePrimitives(array), index, value);
    }

    @Hidden
    private static Object requirePrimitives(Object array) {
        if (array instanceof Object[]) {
            throw new IllegalArgumentException("Argument is not an array of primitive type");
        }
        return array;
    }

    @Hidden
    private static void checkIndex(Object array, int index) {
        int length = java.lang.reflect.Array.getLength(array);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException();
        }
    }

    /** The box of a primitive type for a boxed value, by identity or a widening conversion (JLS 5.1.2). */
    @Hidden
    private static Object widen(Object value, Class<?> type) {
        if (value == null) {
            throw new IllegalArgumentException();
        }
        if (value instanceof Boolean ? type == boolean.class : value instanceof Character && type == char.class) {
            return value;
        }
        Object number = value instanceof Character character ? Integer.valueOf(character) : value;
        boolean fits = number instanceof Byte;
        if (fits && type == byte.class) {
            return number;
        } else if ((fits |= number instanceof Short) && type == short.class) {
            return ((Number) number).shortValue();
        } else if ((fits |= number instanceof Integer) && type == int.class) {
            return ((Number) number).intValue();
        } else if ((fits |= number instanceof Long) && type == long.class) {
            return ((Number) number).longValue();
        } else if ((fits |= number instanceof Float) && type == float.class) {
            return ((Number) number).floatValue();
        } else if ((fits || number instanceof Double) && type == double.class) {
            return ((Number) number).doubleValue();
        }
        throw new IllegalArgumentException("argument type mismatch");
    }
}
