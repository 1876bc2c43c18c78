package jdk.internal.loader;

import java.util.ArrayList;
import java.util.List;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import jdk.internal.access.SharedSecrets;

/** The packages of the boot loader are those of its modules. */
@Patches("jdk.internal.loader.BootLoader")
final class BootLoaderPatch {
    private static final String NO_BOOT_CLASS_PATH = "There is no boot class path, so each package is in a module.";

    @Shadow @SetAtRunTime(why = "Only an exploded build of the JDK uses it.") private static String JAVA_HOME;

    private BootLoaderPatch() {}

    @Implement
    private static void setBootLoaderUnnamedModule0(Module module) {}

    @Replace(why = NO_BOOT_CLASS_PATH)
    static Package definePackage(Class<?> type) {
        return define(type.getPackageName(), type.getModule());
    }

    @Replace(why = NO_BOOT_CLASS_PATH)
    static Package getDefinedPackage(String name) {
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getClassLoader() == null && module.getPackages().contains(name)) {
                return define(name.intern(), module);
            }
        }
        return null;
    }

    private static Package define(String name, Module module) {
        return SharedSecrets.getJavaLangAccess().definePackage(ClassLoaders.bootLoader(), name, module);
    }

    @Implement
    private static String[] getSystemPackageNames() {
        List<String> names = new ArrayList<>();
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getClassLoader() == null) {
                names.addAll(module.getPackages());
            }
        }
        return names.toArray(new String[0]);
    }
}
