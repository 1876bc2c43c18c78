package javaot.jni;

import static javaot.jni.Functions.MEMORY;
import static javaot.jni.Functions.OK;

import java.lang.reflect.Array;

/** JNI's functions on arrays of primitives, which come in runs of one for each element type. */
final class PrimitiveArrays {
    private static final Class<?>[] ELEMENTS = {
        boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class,
    };
    private static final int NEW = 175;
    private static final int GET_ELEMENTS = 183;
    private static final int RELEASE_ELEMENTS = 191;
    private static final int GET_REGION = 199;
    private static final int GET_CRITICAL = 222;
    private static final int RELEASE_CRITICAL = 223;

    /** The modes of a release. */
    private static final int COMMIT = 1;
    private static final int ABORT = 2;

    private PrimitiveArrays() {}

    static long call(int number, Functions.Arguments in) {
        if (number < GET_ELEMENTS) {
            return in.env().local(Array.newInstance(ELEMENTS[number - NEW], in.integer()));
        }
        Object array = in.object();
        int length = Array.getLength(array);
        long size = (long) length * MEMORY.arrayIndexScale(array.getClass());
        int run = number - (number - NEW) % ELEMENTS.length;
        if (number == RELEASE_CRITICAL) {
            long copy = in.word();
            storeChanges(array, copy, copy + size, size);
            MEMORY.freeMemory(copy);
            return OK;
        } else if (number == GET_CRITICAL || run == GET_ELEMENTS) {
            in.reportCopy();
            // An empty array still needs a pointer that is not null.
            long copy = MEMORY.allocateMemory((number == GET_CRITICAL ? 2 * size : size) + 1);
            copy(array, 0, length, copy, true);
            if (number == GET_CRITICAL) {
                MEMORY.copyMemory(copy, copy + size, size);
            }
            return copy;
        } else if (run == RELEASE_ELEMENTS) {
            long copy = in.word();
            int mode = in.integer();
            if (mode != ABORT) {
                copy(array, 0, length, copy, false);
            }
            if (mode != COMMIT) {
                MEMORY.freeMemory(copy);
            }
            return OK;
        }
        int start = in.integer();
        int count = in.integer();
        if (start < 0 || count < 0 || start > length - count) {
            throw new ArrayIndexOutOfBoundsException(count < 0 ? "Length " + count + " is negative"
                    : "Array region " + start + ".." + ((long) start + count) + " out of bounds for length " + length);
        }
        copy(array, start, count, in.word(), run == GET_REGION);
        return OK;
    }

    /**
     * HotSpot's critical sections are never copies. So libraries count on their writes whatever the mode of release, and
     * on the rest of the array keeping what another section or thread has stored there meanwhile.
     */
    private static void storeChanges(Object array, long copy, long original, long size) {
        long base = MEMORY.arrayBaseOffset(array.getClass());
        for (long at = 0; at < size; at++) {
            byte value = MEMORY.getByte(copy + at);
            if (value != MEMORY.getByte(original + at)) {
                MEMORY.putByte(array, base + at, value);
            }
        }
    }

    private static void copy(Object array, int start, int count, long address, boolean isOutward) {
        long scale = MEMORY.arrayIndexScale(array.getClass());
        long offset = MEMORY.arrayBaseOffset(array.getClass()) + scale * start;
        if (isOutward) {
            MEMORY.copyMemory(array, offset, null, address, scale * count);
        } else {
            MEMORY.copyMemory(null, address, array, offset, scale * count);
        }
    }
}
