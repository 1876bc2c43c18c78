package java.lang;

import java.io.InputStream;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** HotSpot keeps a copy of the module graph to check links against. Here the Java objects are the only one. */
@Patches("java.lang.Module")
final class ModulePatch {
    private ModulePatch() {}

    @Implement
    private static void defineModule0(Module module, boolean open, String version, String location, Object[] names) {}

    @Implement
    private static void addReads0(Module from, Module to) {}

    @Implement
    private static void addExports0(Module from, String name, Module to) {}

    @Implement
    private static void addExportsToAll0(Module from, String name) {}

    @Implement
    private static void addExportsToAllUnnamed0(Module from, String name) {}

    @Replace(why = "It ends by defining a class, which fails, and the rewriting before that takes 2,000 methods.")
    private Class<?> loadModuleInfoClass(InputStream in) {
        throw ClassLoaderPatch.cannotDefine("module-info");
    }
}
