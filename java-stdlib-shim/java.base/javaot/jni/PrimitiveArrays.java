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
        int run = number - (number - NEW) % ELEMENTS.length;
        if (number == GET_CRITICAL || number < GET_CRITICAL && run == GET_ELEMENTS) {
            in.reportCopy();
            // An empty array still needs a pointer that is not null.
            long copy = MEMORY.allocateMemory((long) length * MEMORY.arrayIndexScale(array.getClass()) + 1);
            copy(array, 0, length, copy, true);
            return copy;
        } else if (number == RELEASE_CRITICAL || run == RELEASE_ELEMENTS) {
            long copy = in.word();
            // HotSpot's critical sections are never copies, so libraries count on their writes whatever the mode.
            int mode = number == RELEASE_CRITICAL ? 0 : in.integer();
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
