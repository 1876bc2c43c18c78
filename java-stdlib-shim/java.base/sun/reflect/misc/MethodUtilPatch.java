package sun.reflect.misc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("sun.reflect.misc.MethodUtil")
final class MethodUtilPatch {
    private static final String WHY = "The JDK calls through a class that it defines at run time.";

    private MethodUtilPatch() {}

    @Replace(why = WHY, name = "<clinit>")
    private static void initialize() {}

    /** Like the JDK's, it refuses what would otherwise run with the privileges of {@code java.base}. */
    @Replace(why = WHY)
    static Object invoke(Method method, Object receiver, Object[] arguments)
            throws InvocationTargetException, IllegalAccessException {
        Class<?> holder = method.getDeclaringClass();
        if (holder == Method.class || holder.getName().startsWith("java.lang.invoke.")) {
            throw new InvocationTargetException(new UnsupportedOperationException("invocation not supported"));
        }
        return method.invoke(receiver, arguments);
    }
}
