package javaot.reflect;

import java.util.Arrays;
import javaot.runtime.Klasses;
import javaot.runtime.Vm;
import jdk.internal.misc.Unsafe;

/**
 * A cursor over one section of what the compiler wrote about a class. The compiler's {@code class_data} module defines
 * the format, and includes a section only if its factory method here is reachable.
 */
public final class ClassData {
    private static final int NONE = 0xFFFF;
    private static final int METHODS = 2;
    static final int LINKAGE = 7;

    private final byte[] bytes;
    private int position;

    private ClassData(Class<?> type, int section) {
        bytes = section(type, section);
        if (bytes.length == 0) {
            throw new LeftOutError("The description of " + type.getName(), type.getName());
        }
    }

    public static ClassData basics(Class<?> type) {
        return new ClassData(type, 0);
    }

    static ClassData fields(Class<?> type) {
        return new ClassData(type, 1);
    }

    static ClassData methods(Class<?> type) {
        return new ClassData(type, METHODS);
    }

    public static ClassData annotations(Class<?> type) {
        return new ClassData(type, 3);
    }

    public static ClassData relatives(Class<?> type) {
        return new ClassData(type, 4);
    }

    public static ClassData recordComponents(Class<?> type) {
        return new ClassData(type, 5);
    }

    public static ClassData constants(Class<?> type) {
        return new ClassData(type, 6);
    }

    /** Arrays, primitive types and classes made at run time have no data. */
    public static boolean exists(Class<?> type) {
        return !type.isArray() && !type.isPrimitive() && MadeClass.of(type) == null;
    }

    /** The address at which a section starts, which is where the one before it ends. */
    static long start(Class<?> type, int section) {
        int data = Klasses.metadata(Klasses.of(type));
        return data == 0 ? 0 : data + ClassTable.word(data + (long) Integer.BYTES * section);
    }

    /** The build-time interpreter has its own version of this. */
    private static byte[] section(Class<?> type, int section) {
        long start = start(type, section);
        long end = start(type, section + 1);
        if (section == METHODS && start != end) {
            int inflatedLength = ClassTable.word(start);
            start += Integer.BYTES;
            if (inflatedLength != 0) {
                return inflated(start, end, inflatedLength);
            }
        }
        byte[] bytes = new byte[(int) (end - start)];
        Unsafe.getUnsafe().copyMemory(null, start, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        return bytes;
    }

    private static byte[] inflated(long start, long end, int length) {
        byte[] bytes = new byte[length];
        if (!inflate((int) start, (int) (end - start), bytes)) {
            throw new OutOfMemoryError("no memory to inflate the description of a class");
        }
        return bytes;
    }

    private static native boolean inflate(int address, int length, byte[] contents);

    public ClassData seek(int newPosition) {
        position = newPosition;
        return this;
    }

    public int number() {
        return bytes[position++] & 0xFF | (bytes[position++] & 0xFF) << 8;
    }

    public int word() {
        return number() | number() << 16;
    }

    public ClassData skipText() {
        int length = number();
        return length == NONE ? this : seek(position + length);
    }

    public String text() {
        int length = number();
        if (length == NONE) {
            return null;
        }
        position += length;
        return Vm.decodeText(bytes, position - length, length);
    }

    public Class<?> type() {
        String name = text();
        return name == null ? null : ClassTable.resolve(name);
    }

    /** A list of texts. */
    public String[] names() {
        int count = number();
        if (count == NONE) {
            return null;
        }
        String[] names = new String[count];
        for (int i = 0; i < count; i++) {
            names[i] = text();
        }
        return names;
    }

    public byte[] bytes() {
        int length = word();
        if (length < 0) {
            return null;
        }
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }
}
