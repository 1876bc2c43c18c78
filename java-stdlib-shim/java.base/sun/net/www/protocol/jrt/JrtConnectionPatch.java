package sun.net.www.protocol.jrt;

import javaot.library.ModuleResources;
import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.loader.Resource;

/** A {@code jrt:} URL leads to a module's resource in the executable. */
@Patches("sun.net.www.protocol.jrt.JavaRuntimeURLConnection")
final class JrtConnectionPatch {
    @Replace(name = "<clinit>", why = "There is no module image to open.")
    private static void initialize() {}

    @Replace(why = "There is no module image to search.")
    private static Resource findResource(String module, String name) {
        byte[] contents = ModuleResources.read(module, name);
        return contents == null ? null : new ModuleResource(module, name, contents);
    }
}
