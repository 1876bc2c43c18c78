package jdk.internal.reflect;

import java.lang.reflect.Method;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.reflect.ClassData;

@Patches("jdk.internal.reflect.Reflection")
final class ReflectionAccessPatch {
    private ReflectionAccessPatch() {}

    @Implement
    static int getClassAccessFlags(Class<?> type) {
        return ClassData.exists(type) ? ClassData.basics(type).number() : type.getModifiers();
    }

    @Implement
    static boolean areNestMates(Class<?> one, Class<?> other) {
        return one.getNestHost() == other.getNestHost();
    }

    @Replace(why = "getCallerClass skips the frames of reflection, so no method needs its caller passed.")
    static boolean isCallerSensitive(Method method) {
        return false;
    }
}
