package java.lang.reflect;

import java.lang.invoke.GeneratorPatches.LookupPatch;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import javaot.reflect.MadeClass;
import jdk.internal.loader.ClassLoaderValue;
import jdk.internal.vm.annotation.Hidden;

/**
 * Makes proxy classes with {@link ProxyClass}. They share the virtual methods of {@code Proxy}, which programs may also
 * extend as they would any class.
 */
@Patches("java.lang.reflect.Proxy")
final class ProxyPatch {
    private ProxyPatch() {}

    private boolean isMade() {
        return MadeClass.of(getClass()) != null;
    }

    @Hidden
    private Object forward(int row, Object[] arguments) {
        return ProxyClass.call((Proxy) (Object) this, row, arguments);
    }

    @Override
    @Hidden
    public int hashCode() {
        return isMade() ? (Integer) forward(ProxyTable.HASH_CODE, null) : super.hashCode();
    }

    @Override
    @Hidden
    public boolean equals(Object other) {
        return isMade() ? (Boolean) forward(ProxyTable.EQUALS, new Object[] {other}) : this == other;
    }

    @Override
    @Hidden
    public String toString() {
        return isMade() ? (String) forward(ProxyTable.TO_STRING, null) : super.toString();
    }

    @Replace(why = "The JDK calls a method that it generates in each proxy class.")
    private static MethodHandles.Lookup proxyClassLookup(MethodHandles.Lookup caller, Class<?> proxyClass) {
        return LookupPatch.IMPL_LOOKUP.in(proxyClass);
    }

    @Patches("java.lang.reflect.Proxy$ProxyBuilder$ProxyClassContext")
    static final class Context {
        @Shadow Module module;
        @Shadow String packageName;
        @Shadow int accessFlags;
    }

    @Patches("java.lang.reflect.Proxy$ProxyBuilder")
    static final class Builder {
        @Shadow private static AtomicLong nextUniqueNumber;
        @Shadow private static ClassLoaderValue<Boolean> reverseProxyCache;

        @Replace(why = "The JDK generates a class file.")
        private static Class<?> defineProxyClass(Context context, List<Class<?>> interfaces) {
            String prefix = context.packageName.isEmpty() ? "" : context.packageName + ".";
            String name = prefix + "$Proxy" + nextUniqueNumber.getAndIncrement();
            Class<?> type = ProxyClass.define(name, context.module, context.accessFlags | Modifier.FINAL, interfaces);
            reverseProxyCache.sub(type).putIfAbsent(type.getClassLoader(), true);
            return type;
        }
    }
}
