package javaot.jni;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * One thread's JNI state, and the references that C code holds.
 *
 * <p>A reference is an index into a table of objects, with the table's kind in its low bits. C never sees an address.
 */
final class Env {
    /** The values of {@code jobjectRefType}. */
    static final int LOCAL = 1;
    static final int GLOBAL = 2;
    static final int WEAK = 3;
    private static final int KIND_BITS = 2;

    private static final ThreadLocal<Env> CURRENT = new ThreadLocal<>();
    private static final Table GLOBALS = new Table();

    /** Deleted entries are used again, so that a loop which deletes what it makes runs in constant space. */
    private static final class Table {
        Object[] objects = new Object[16];
        int size;
        private int[] free = new int[4];
        private int freeCount;

        int add(Object object, int lowest) {
            int index = freeCount > 0 && free[freeCount - 1] >= lowest ? free[--freeCount] : size++;
            objects = index < objects.length ? objects : Arrays.copyOf(objects, 2 * index);
            objects[index] = object;
            return index;
        }

        void remove(int index, int lowest) {
            if (objects[index] != null && index >= lowest) {
                free = freeCount < free.length ? free : Arrays.copyOf(free, 2 * freeCount);
                free[freeCount++] = index;
            }
            objects[index] = null;
        }

        void truncate(int newSize) {
            Arrays.fill(objects, newSize, size, null);
            size = newSize;
            while (freeCount > 0 && free[freeCount - 1] >= newSize) {
                freeCount--;
            }
        }
    }

    private final Table locals = new Table();
    /** Where each frame of local references starts. The first is that of an attached thread. */
    private int[] frames = new int[4];
    int depth;
    Throwable pending;
    /** The class of the running native method or library load, whose loader finds classes. Null if there is none. */
    Class<?> context;

    static Env current() {
        Env env = CURRENT.get();
        if (env == null) {
            CURRENT.set(env = new Env());
        }
        return env;
    }

    void pushFrame() {
        frames = ++depth < frames.length ? frames : Arrays.copyOf(frames, 2 * depth);
        frames[depth] = locals.size;
    }

    /** Drops the frames above this depth. */
    void popFrames(int remaining) {
        if (remaining >= 0 && remaining < depth) {
            locals.truncate(frames[remaining + 1]);
            depth = remaining;
        }
    }

    long local(Object object) {
        return object == null ? 0 : (long) locals.add(object, frames[depth]) << KIND_BITS | LOCAL;
    }

    static long global(Object object, int kind) {
        synchronized (GLOBALS) {
            return object == null ? 0 : (long) GLOBALS.add(kind == WEAK ? new WeakReference<>(object) : object, 0) << KIND_BITS | kind;
        }
    }

    static int kind(long reference) {
        return (int) reference & (1 << KIND_BITS) - 1;
    }

    Object get(long reference) {
        int index = (int) (reference >>> KIND_BITS);
        if (kind(reference) <= LOCAL) {
            return reference == 0 ? null : locals.objects[index];
        }
        synchronized (GLOBALS) {
            Object entry = GLOBALS.objects[index];
            return kind(reference) == WEAK ? ((WeakReference<?>) entry).get() : entry;
        }
    }

    void delete(long reference) {
        int index = (int) (reference >>> KIND_BITS);
        if (kind(reference) == LOCAL) {
            locals.remove(index, frames[depth]);
        } else if (reference != 0) {
            synchronized (GLOBALS) {
                GLOBALS.remove(index, 0);
            }
        }
    }

    /** The bits in which C gets a value, which is boxed if the type, a descriptor's first letter, is primitive. */
    long toBits(char type, Object value) {
        return switch (type) {
            case 'V' -> 0;
            case 'Z' -> (Boolean) value ? 1 : 0;
            case 'C' -> (Character) value;
            case 'B', 'S', 'I', 'J' -> ((Number) value).longValue();
            case 'F' -> Float.floatToRawIntBits((Float) value);
            case 'D' -> Double.doubleToRawLongBits((Double) value);
            default -> local(value);
        };
    }

    /** The reverse. C leaves the bits beyond a type's width undefined. */
    Object fromBits(char type, long bits) {
        return switch (type) {
            case 'V' -> null;
            case 'Z' -> (byte) bits != 0;
            case 'B' -> (byte) bits;
            case 'C' -> (char) bits;
            case 'S' -> (short) bits;
            case 'I' -> (int) bits;
            case 'J' -> bits;
            case 'F' -> Float.intBitsToFloat((int) bits);
            case 'D' -> Double.longBitsToDouble(bits);
            default -> get(bits);
        };
    }

    static boolean isFloat(char type) {
        return type == 'F' || type == 'D';
    }

    /** One letter for each parameter of a method's descriptor, and then one for its result. */
    static String letters(String descriptor) {
        StringBuilder letters = new StringBuilder();
        for (int at = 1; at < descriptor.length(); at++) {
            if (descriptor.charAt(at) != ')') {
                letters.append(descriptor.charAt(at));
                at = javaot.reflect.MethodData.endOfType(descriptor, at) - 1;
            }
        }
        return letters.toString();
    }
}
