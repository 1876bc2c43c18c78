package java.lang;

import java.io.InputStream;
import javaot.library.ClassPathResources;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.loader.BuiltinClassLoader;

/** Streams of resources need no URL, which would bring in every protocol. */
@Patches("java.lang.ClassLoader")
final class ClassLoaderResourcesPatch {
    @Original("getResourceAsStream")
    private native InputStream openThroughUrl(String name);

    @Replace(why = "A built-in loader reads the executable directly.")
    public InputStream getResourceAsStream(String name) {
        ClassLoader self = (ClassLoader) (Object) this;
        if (!(self instanceof BuiltinClassLoader) && Gates.customLoaders instanceof Gates.CustomLoaders) {
            return openThroughUrl(name);
        }
        return ClassPathResources.open(self, name);
    }

    @Replace(why = "The system loader reads the executable directly.")
    public static InputStream getSystemResourceAsStream(String name) {
        return ClassLoader.getSystemClassLoader().getResourceAsStream(name);
    }
}
