package javaot.reflect;

import jdk.internal.misc.Unsafe;

/** Reads and writes a field as a box of exactly its type. Every access is volatile, which is right for any field. */
public final class FieldAccess {
    private FieldAccess() {}

    public static Object get(Object base, long offset, Class<?> type) {
        Unsafe memory = Unsafe.getUnsafe();
        return switch (type.isPrimitive() ? type.descriptorString().charAt(0) : 'L') {
            case 'Z' -> memory.getBooleanVolatile(base, offset);
            case 'B' -> memory.getByteVolatile(base, offset);
            case 'C' -> memory.getCharVolatile(base, offset);
            case 'S' -> memory.getShortVolatile(base, offset);
            case 'I' -> memory.getIntVolatile(base, offset);
            case 'J' -> memory.getLongVolatile(base, offset);
            case 'F' -> memory.getFloatVolatile(base, offset);
            case 'D' -> memory.getDoubleVolatile(base, offset);
            default -> memory.getReferenceVolatile(base, offset);
        };
    }

    public static void set(Object base, long offset, Class<?> type, Object value) {
        Unsafe memory = Unsafe.getUnsafe();
        switch (type.isPrimitive() ? type.descriptorString().charAt(0) : 'L') {
            case 'Z' -> memory.putBooleanVolatile(base, offset, (Boolean) value);
            case 'B' -> memory.putByteVolatile(base, offset, (Byte) value);
            case 'C' -> memory.putCharVolatile(base, offset, (Character) value);
            case 'S' -> memory.putShortVolatile(base, offset, (Short) value);
            case 'I' -> memory.putIntVolatile(base, offset, (Integer) value);
            case 'J' -> memory.putLongVolatile(base, offset, (Long) value);
            case 'F' -> memory.putFloatVolatile(base, offset, (Float) value);
            case 'D' -> memory.putDoubleVolatile(base, offset, (Double) value);
            default -> memory.putReferenceVolatile(base, offset, value);
        }
    }
}
