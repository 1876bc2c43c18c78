package java.lang;

import java.io.InputStream;
import javaot.library.ModuleResources;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.module.Resources;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

/** Streams of resources need no URL, which would bring in every protocol. */
@Patches("java.lang.Class")
final class ClassResourcesPatch {
    @Shadow private native String resolveName(String name);
    @Shadow private native boolean isOpenToCaller(String name, Class<?> caller);

    @CallerSensitive
    @Replace(why = "Every class in a named module belongs to a built-in loader, and needs no URL.")
    public InputStream getResourceAsStream(String name) {
        Class<?> self = (Class<?>) (Object) this;
        String path = resolveName(name);
        if (!self.getModule().isNamed()) {
            ClassLoader loader = self.getClassLoader0();
            return (loader == null ? ClassLoader.getSystemClassLoader() : loader).getResourceAsStream(path);
        }
        boolean isHidden = Resources.canEncapsulate(path) && !isOpenToCaller(path, Reflection.getCallerClass());
        return isHidden ? null : ModuleResources.open(self.getModule().getName(), path);
    }
}
