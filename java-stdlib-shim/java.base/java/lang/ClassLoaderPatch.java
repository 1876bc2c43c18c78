package java.lang;

import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.concurrent.ConcurrentHashMap;
import javaot.boot.Options;
import javaot.boot.Packages;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import javaot.reflect.ClassTable;
import jdk.internal.loader.ClassLoaders;

/** Class loaders find the classes of the image, and can define no others. */
@Patches("java.lang.ClassLoader")
public final class ClassLoaderPatch {
    @Shadow public static volatile ClassLoader scl;
    @Shadow private volatile ConcurrentHashMap<?, ?> classLoaderValueMap;

    private ClassLoaderPatch() {}

    @Replace(why = "A field whose offset is taken counts as read, and this one leads to the whole module graph.")
    ConcurrentHashMap<?, ?> createOrGetClassLoaderValueMap() {
        if (classLoaderValueMap == null) {
            // Programs may hold a loader's own monitor for long.
            synchronized (ClassLoaderPatch.class) {
                if (classLoaderValueMap == null) {
                    classLoaderValueMap = new ConcurrentHashMap<>();
                }
            }
        }
        return classLoaderValueMap;
    }

    @Replace(why = "The boot is over, and the loader is a constant.")
    static ClassLoader getSystemClassLoader() {
        return ClassLoaders.appClassLoader();
    }

    /** A class of the image that belongs to this loader, or null. */
    public static Class<?> findDefinedBy(ClassLoader loader, String name) {
        Class<?> found = ClassTable.find(name);
        return found != null && found.getClassLoader() == loader ? found : null;
    }

    @Implement
    private static Class<?> findBootstrapClass(String name) {
        return findDefinedBy(null, name);
    }

    @Implement
    private Class<?> findLoadedClass0(String name) {
        return name == null ? null : findDefinedBy((ClassLoader) (Object) this, name);
    }

    @Implement
    private static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int offset,
            int length, ProtectionDomain domain, boolean initialize, int flags, Object classData) {
        throw cannotDefine(name);
    }

    @Implement
    private static Class<?> defineClass1(ClassLoader loader, String name, byte[] bytes, int offset, int length,
            ProtectionDomain domain, String source) {
        throw cannotDefine(name);
    }

    @Implement
    private static Class<?> defineClass2(ClassLoader loader, String name, ByteBuffer bytes, int offset, int length,
            ProtectionDomain domain, String source) {
        throw cannotDefine(name);
    }

    public static UnsupportedOperationException cannotDefine(String name) {
        return new UnsupportedOperationException("Cannot define " + (name == null ? "a class" : name)
                + ": an executable built by javaot cannot define classes at run time");
    }

    @Implement
    private static AssertionStatusDirectives retrieveDirectives() {
        AssertionStatusDirectives directives = new AssertionStatusDirectives();
        directives.classes = directives.packages = new String[0];
        directives.classEnabled = directives.packageEnabled = new boolean[0];
        directives.deflt = Options.assertions();
        return directives;
    }

    @Replace(why = "The JDK defines a package from its manifest when it loads the first class.")
    private Package toPackage(String name, NamedPackage known, Module module) {
        if (known instanceof Package defined) {
            return defined;
        }
        ClassLoader self = (ClassLoader) (Object) this;
        String[] about = self == ClassLoaders.appClassLoader() && !module.isNamed() ? Packages.attributes(name) : null;
        return about == null
                ? NamedPackage.toPackage(name, module)
                : new Package(name, about[0], about[1], about[2], about[3], about[4], about[5], null, self);
    }
}
