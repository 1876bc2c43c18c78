package jdk.internal.loader;

import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import javaot.library.ClassPathResources;
import javaot.library.ModuleResources;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** The built-in loaders find resources in the executable. */
@Patches("jdk.internal.loader.BuiltinClassLoader")
final class BuiltinResourcesPatch {
    private static final String WHY = "There is no module image, and no jar.";

    @Replace(why = WHY)
    public URL findResource(String module, String name) {
        return module == null ? findResource(name) : ModuleResources.url(module, name);
    }

    @Replace(why = WHY)
    public InputStream findResourceAsStream(String module, String name) {
        return module == null ? ClassPathResources.open(self(), name) : ModuleResources.open(module, name);
    }

    @Replace(why = WHY)
    public URL findResource(String name) {
        return ClassPathResources.url(self(), name);
    }

    @Replace(why = WHY)
    public Enumeration<URL> findResources(String name) {
        List<URL> urls = new ArrayList<>();
        for (ClassPathResources.Found found : ClassPathResources.find(self(), name)) {
            urls.add(found.url());
        }
        return Collections.enumeration(urls);
    }

    private ClassLoader self() {
        return (ClassLoader) (Object) this;
    }
}
