package jdk.internal.misc;

import java.lang.reflect.Modifier;
import java.util.concurrent.TimeUnit;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.reflect.LeftOutError;
import javaot.runtime.ClassInitialization;
import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import javaot.runtime.Threads;

/** The parts of {@code Unsafe} that concern threads, classes and arrays. */
@Patches("jdk.internal.misc.Unsafe")
final class UnsafePatch {
    /** {@code ARRAY_DATA_OFFSET} in the runtime's ABI. */
    private static final int ARRAY_DATA_OFFSET = 8;

    private UnsafePatch() {}

    @Implement
    void park(boolean isAbsolute, long time) {
        long nanoseconds;
        if (time < 0 || Thread.currentThread().isInterrupted()) {
            nanoseconds = 0;
        } else if (isAbsolute) {
            nanoseconds = TimeUnit.MILLISECONDS.toNanos(Math.max(time - System.currentTimeMillis(), 0));
        } else {
            nanoseconds = time == 0 ? -1 : time;
        }
        Threads.park(nanoseconds);
    }

    @Implement
    void unpark(Object thread) {
        long record = thread == null ? 0 : ((ThreadLifePatch) thread).eetop;
        if (record != 0) {
            Threads.unpark(record);
        }
    }

    @Implement
    Object allocateInstance(Class<?> type) throws InstantiationException {
        if (type.isArray() || type.isPrimitive()) {
            throw new InstantiationException();
        } else if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationException(type.getName());
        } else if (type == Class.class) {
            throwException(new IllegalAccessException(type.getName()));
        } else if (!Klasses.hasInstances(Klasses.of(type))) {
            throw new LeftOutError("The code for instances of " + type.getName(), type.getName());
        }
        ensureClassInitialized0(type);
        return Intrinsics.newInstance(Klasses.of(type));
    }

    @Implement
    @SuppressWarnings("unchecked")
    <T extends Throwable> void throwException(Throwable exception) throws T {
        throw (T) exception;
    }

    @Implement
    private boolean shouldBeInitialized0(Class<?> type) {
        return !ClassInitialization.isInitialized(type);
    }

    @Implement
    private void ensureClassInitialized0(Class<?> type) {
        if (!ClassInitialization.isInitialized(type)) {
            ClassInitialization.initialize(type);
        }
    }

    @Implement
    private int arrayBaseOffset0(Class<?> type) {
        requireArray(type);
        return ARRAY_DATA_OFFSET;
    }

    @Implement
    private int arrayIndexScale0(Class<?> type) {
        requireArray(type);
        return Klasses.elementSize(Klasses.of(type));
    }

    private static void requireArray(Class<?> type) {
        if (!type.isArray()) {
            // HotSpot means to throw an exception of this name, and fails to find it.
            throw new NoClassDefFoundError("java/lang/InvalidClassException");
        }
    }
}
