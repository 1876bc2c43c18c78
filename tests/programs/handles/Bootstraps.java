// prepare: rewrite.DynamicCode

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;

/** Bootstrap methods of the program's own. The bodies of {@code Sites} are written after compilation. */
public class Bootstraps {
    static class Sites {
        static native long pure(int value);
        static native long relinked(int value);
        static native long failing(int value);
        static native long constant(int value);
    }

    static MutableCallSite site;

    static long scale(long factor, int value) {
        return factor * value;
    }

    /** Nothing here needs the process, so it runs at build time. */
    static CallSite pure(Lookup lookup, String name, MethodType type, Object... arguments) {
        return new ConstantCallSite(MethodHandles.insertArguments((MethodHandle) arguments[0], 0, arguments[1]));
    }

    static CallSite relinked(Lookup lookup, String name, MethodType type, Object... arguments) {
        System.out.println(lookup + " links " + name + type + " with " + Arrays.toString(arguments));
        return site = new MutableCallSite(pure(lookup, name, type, arguments).getTarget());
    }

    static CallSite failing(Lookup lookup, String name, MethodType type, Object... arguments) {
        throw new IllegalStateException("no target");
    }

    static Object constant(Lookup lookup, String name, Class<?> type, MethodHandle handle, long factor) throws Throwable {
        System.out.println("computes " + name + " as " + type);
        return handle.invoke(factor, 2);
    }

    public static void main(String[] args) {
        System.out.println(Sites.pure(2) + " " + Sites.relinked(3) + " " + Sites.relinked(4));
        site.setTarget(MethodHandles.identity(long.class).asType(site.type()));
        System.out.println(Sites.relinked(5) + " " + Sites.constant(0) + " " + Sites.constant(0));
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                Sites.failing(0);
            } catch (LinkageError error) {
                System.out.println(error.getClass());
            }
        }
    }
}
