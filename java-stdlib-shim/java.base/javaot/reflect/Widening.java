package javaot.reflect;

/** The conversions that reflection applies to arguments and field values: unboxing, then widening (JLS 5.1.2). */
public final class Widening {
    private Widening() {}

    /** The value as exactly the box of a primitive type, or null if it does not convert. */
    public static Object convert(Object value, Class<?> type) {
        if (value instanceof Boolean || type == boolean.class) {
            return value instanceof Boolean && type == boolean.class ? value : null;
        }
        if (value instanceof Character character) {
            return type == char.class ? value : convert((int) character.charValue(), type);
        }
        int from = rank(value);
        int to = type == byte.class ? 0 : type == short.class ? 1 : type == int.class ? 2 : type == long.class ? 3
                : type == float.class ? 4 : type == double.class ? 5 : -1;
        if (from < 0 || to <= from) {
            return from >= 0 && to == from ? value : null;
        }
        Number number = (Number) value;
        return switch (to) {
            case 1 -> number.shortValue();
            case 2 -> number.intValue();
            case 3 -> number.longValue();
            case 4 -> number.floatValue();
            default -> number.doubleValue();
        };
    }

    private static int rank(Object value) {
        return value instanceof Byte ? 0 : value instanceof Short ? 1 : value instanceof Integer ? 2
                : value instanceof Long ? 3 : value instanceof Float ? 4 : value instanceof Double ? 5 : -1;
    }
}
