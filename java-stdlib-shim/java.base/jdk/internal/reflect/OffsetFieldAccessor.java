package jdk.internal.reflect;

import java.lang.reflect.Field;
import javaot.reflect.FieldAccess;
import javaot.reflect.FieldData;
import javaot.reflect.Widening;

/** Reads and writes a field at its offset. */
final class OffsetFieldAccessor extends FieldAccessorImpl {
    private final long offset;
    private final boolean isStatic;
    private final boolean isReadOnly;

    OffsetFieldAccessor(Field field, boolean isReadOnly) {
        super(field);
        FieldData data = FieldData.of(field);
        this.offset = data.offset();
        this.isStatic = data.isStatic();
        this.isReadOnly = isReadOnly;
    }

    private Object base(Object object, boolean isRead) {
        if (isStatic) {
            return field.getDeclaringClass();
        }
        if (isRead && !field.getDeclaringClass().isAssignableFrom(object.getClass())) {
            String message = getSetMessage("", "");
            throw new IllegalArgumentException(
                    "Can not get" + message.substring("Can not set".length(), message.lastIndexOf(" to ")) + " on "
                            + object.getClass().getName());
        }
        ensureObj(object);
        return object;
    }

    @Override
    public Object get(Object object) {
        return FieldAccess.get(base(object, true), offset, field.getType());
    }

    private Object getAs(Object object, Class<?> type) {
        Object value = field.getType().isPrimitive() ? Widening.convert(get(object), type) : null;
        if (value == null) {
            throw newGetIllegalArgumentException(type.getName());
        }
        return value;
    }

    @Override
    public void set(Object object, Object value) throws IllegalAccessException {
        store(object, value, null);
    }

    /** {@code primitive} is the type that the caller passed the value as, or null if it passed an object. */
    private void store(Object object, Object value, Class<?> primitive) throws IllegalAccessException {
        Object base = base(object, false);
        Class<?> type = field.getType();
        Object converted = type.isPrimitive() ? Widening.convert(value, type) : value;
        boolean fits = type.isPrimitive() ? converted != null : primitive == null && (value == null || type.isInstance(value));
        if (isReadOnly || !fits) {
            String typeName = primitive != null ? primitive.getName() : value == null ? "" : value.getClass().getName();
            String message = getSetMessage(typeName, primitive == null ? "" : value.toString());
            if (isReadOnly && (fits || primitive == null)) {
                throw new IllegalAccessException(message);
            }
            throw new IllegalArgumentException(message);
        }
        FieldAccess.set(base, offset, type, converted);
    }

    @Override
    public boolean getBoolean(Object object) {
        return (Boolean) getAs(object, boolean.class);
    }

    @Override
    public void setBoolean(Object object, boolean value) throws IllegalAccessException {
        store(object, value, boolean.class);
    }

    @Override
    public byte getByte(Object object) {
        return (Byte) getAs(object, byte.class);
    }

    @Override
    public void setByte(Object object, byte value) throws IllegalAccessException {
        store(object, value, byte.class);
    }

    @Override
    public char getChar(Object object) {
        return (Character) getAs(object, char.class);
    }

    @Override
    public void setChar(Object object, char value) throws IllegalAccessException {
        store(object, value, char.class);
    }

    @Override
    public short getShort(Object object) {
        return (Short) getAs(object, short.class);
    }

    @Override
    public void setShort(Object object, short value) throws IllegalAccessException {
        store(object, value, short.class);
    }

    @Override
    public int getInt(Object object) {
        return (Integer) getAs(object, int.class);
    }

    @Override
    public void setInt(Object object, int value) throws IllegalAccessException {
        store(object, value, int.class);
    }

    @Override
    public long getLong(Object object) {
        return (Long) getAs(object, long.class);
    }

    @Override
    public void setLong(Object object, long value) throws IllegalAccessException {
        store(object, value, long.class);
    }

    @Override
    public float getFloat(Object object) {
        return (Float) getAs(object, float.class);
    }

    @Override
    public void setFloat(Object object, float value) throws IllegalAccessException {
        store(object, value, float.class);
    }

    @Override
    public double getDouble(Object object) {
        return (Double) getAs(object, double.class);
    }

    @Override
    public void setDouble(Object object, double value) throws IllegalAccessException {
        store(object, value, double.class);
    }
}
