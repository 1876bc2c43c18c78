package jdk.internal.reflect;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;
import javaot.reflect.ClassData;

/** The constants that a class's annotations and parameter names refer to. The JDK asks for no others. */
@Patches("jdk.internal.reflect.ConstantPool")
public final class ConstantPoolPatch {
    /** The class. */
    @Shadow private Object constantPoolOop;

    /** By index, a {@code String} or the bits of a number as a {@code Long}. Decoded on first use. */
    private volatile Object[] decoded;

    @Shadow
    private ConstantPoolPatch() {}

    public static ConstantPool of(Class<?> type) {
        ConstantPoolPatch pool = new ConstantPoolPatch();
        pool.constantPoolOop = type;
        return (ConstantPool) (Object) pool;
    }

    private <T> T constant(int index, Class<T> kind) {
        Object[] constants = decoded;
        if (constants == null) {
            ClassData data = ClassData.constants((Class<?>) constantPoolOop);
            constants = new Object[0];
            for (int count = data.number(); count > 0; count--) {
                int at = data.number();
                String text = data.text();
                constants = at < constants.length ? constants : java.util.Arrays.copyOf(constants, 2 * at + 1);
                constants[at] = text != null ? text : (Object) (data.word() & 0xFFFFFFFFL | (long) data.word() << 32);
            }
            decoded = constants;
        }
        if (index < 0 || index >= constants.length || !kind.isInstance(constants[index])) {
            throw new IllegalArgumentException("Wrong type at constant pool index");
        }
        return kind.cast(constants[index]);
    }

    @Implement
    private String getUTF8At0(Object owner, int index) {
        return constant(index, String.class);
    }

    @Implement
    private int getIntAt0(Object owner, int index) {
        return constant(index, Long.class).intValue();
    }

    @Implement
    private long getLongAt0(Object owner, int index) {
        return constant(index, Long.class);
    }

    @Implement
    private float getFloatAt0(Object owner, int index) {
        return Float.intBitsToFloat(getIntAt0(owner, index));
    }

    @Implement
    private double getDoubleAt0(Object owner, int index) {
        return Double.longBitsToDouble(getLongAt0(owner, index));
    }
}
