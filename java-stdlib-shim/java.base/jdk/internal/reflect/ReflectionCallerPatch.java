package jdk.internal.reflect;

import java.lang.reflect.Method;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Frames;

@Patches("jdk.internal.reflect.Reflection")
public final class ReflectionCallerPatch {
    /** Enough for all but a call through layers of reflection. */
    private static final int FIRST_CAPTURE = 8;

    private ReflectionCallerPatch() {}

    @Implement
    static Class<?> getCallerClass() {
        Class<?> caller = findCaller(Frames.capture(FIRST_CAPTURE));
        return caller != null ? caller : findCaller(Frames.capture(Integer.MAX_VALUE));
    }

    private static Class<?> findCaller(int[] trace) {
        Frames frames = new Frames(trace);
        boolean found = frames.advance();
        while (found && (frames.holder() == Frames.class || frames.holder() == Reflection.class)) {
            found = frames.advance();
        }
        // That was the caller-sensitive method.
        while (frames.advanceToVisible()) {
            Class<?> holder = frames.holder();
            boolean isInvoke = holder == Method.class && frames.methodName().equals("invoke");
            if (!isInvoke && !MethodAccessor.class.isAssignableFrom(holder)) {
                return holder;
            }
        }
        return null;
    }
}
