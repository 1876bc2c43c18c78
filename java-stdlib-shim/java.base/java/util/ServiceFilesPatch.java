package java.util;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import javaot.library.ClassPathResources;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.loader.BuiltinClassLoader;
import sun.nio.cs.UTF_8;

/** Reads the class path's {@code META-INF/services} files with no URL, which would bring in every protocol. */
@Patches("java.util.ServiceLoader$LazyClassPathLookupIterator")
final class ServiceFilesPatch {
    @Shadow ServiceLoaderPatch this$0;
    @Shadow Iterator<String> pending;
    private Iterator<ClassPathResources.Found> files;

    @Shadow private native int parseLine(URL url, BufferedReader reader, int line, Set<String> names) throws IOException;

    @Original("nextProviderClass")
    private native Class<?> nextThroughUrls();

    @Replace(why = "A built-in loader's files are read from the executable directly.")
    private Class<?> nextProviderClass() throws IOException {
        ClassLoader loader = this$0.loader;
        if (!(loader instanceof BuiltinClassLoader) && Gates.customLoaders instanceof Gates.CustomLoaders) {
            return nextThroughUrls();
        }
        if (files == null) {
            files = ClassPathResources.find(loader, "META-INF/services/" + this$0.service.getName()).iterator();
        }
        while (pending == null || !pending.hasNext()) {
            if (!files.hasNext()) {
                return null;
            }
            pending = providersIn(files.next());
        }
        String provider = pending.next();
        try {
            return Class.forName(provider, false, loader);
        } catch (ClassNotFoundException e) {
            throw new ServiceConfigurationError(this$0.service.getName() + ": Provider " + provider + " not found");
        }
    }

    private Iterator<String> providersIn(ClassPathResources.Found file) throws IOException {
        Set<String> names = new LinkedHashSet<>();
        BufferedReader reader = new BufferedReader(new InputStreamReader(file.open(), UTF_8.INSTANCE));
        try {
            for (int line = 1; line >= 0; ) {
                line = parseLine(null, reader, line, names);
            }
        } catch (ServiceConfigurationError e) {
            // The parser wants the URL only for its messages.
            throw new ServiceConfigurationError(e.getMessage().replace(": null:", ": " + file.location() + ":"));
        }
        return names.iterator();
    }
}
