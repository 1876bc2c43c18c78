package java.lang;

import java.io.InputStream;
import javaot.library.ClassPathResources;
import javaot.library.Gates;
import javaot.library.ModuleResources;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.module.Resources;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

/** Streams of resources need no URL, which would bring in every protocol. */
@Patches("java.lang.Module")
final class ModuleResourcesPatch {
    @Original("getResourceAsStream")
    private native InputStream openThroughUrl(String name);

    @CallerSensitive
    @Replace(why = "A built-in loader reads the executable directly.")
    public InputStream getResourceAsStream(String name) {
        Module self = (Module) (Object) this;
        String path = name.startsWith("/") ? name.substring(1) : name;
        if (!self.isNamed()) {
            ClassLoader loader = self.getClassLoader();
            if (!(loader instanceof BuiltinClassLoader) && Gates.customLoaders instanceof Gates.CustomLoaders) {
                return openThroughUrl(name);
            }
            return ClassPathResources.open(loader, path);
        }
        Module caller = Reflection.getCallerClass().getModule();
        String folder = Resources.toPackageName(path);
        boolean isHidden = Resources.canEncapsulate(path) && self.getPackages().contains(folder)
                && caller != Object.class.getModule() && !self.isOpen(folder, caller);
        return isHidden ? null : ModuleResources.open(self.getName(), path);
    }
}
