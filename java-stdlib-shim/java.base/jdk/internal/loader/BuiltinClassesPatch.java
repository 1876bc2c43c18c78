package jdk.internal.loader;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.reflect.ClassTable;

/** The built-in loaders look classes up in the image. */
@Patches("jdk.internal.loader.BuiltinClassLoader")
final class BuiltinClassesPatch {
    private static final String IN_THE_IMAGE = "Every class is in the image already.";

    private BuiltinClassesPatch() {}

    /** As in the JDK, each sees the classes of all modules, and only the application's loader sees the class path. */
    @Replace(why = IN_THE_IMAGE)
    Class<?> loadClassOrNull(String name, boolean resolve) {
        Class<?> found = name.startsWith("[") ? null : ClassTable.findUnlessAbsent(name);
        boolean visible = found != null && (found.getModule().isNamed() || found.getClassLoader() == (Object) this);
        return visible ? found : null;
    }

    @Replace(why = IN_THE_IMAGE)
    Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> found = ClassLoaderPatch.findDefinedBy((ClassLoader) (Object) this, name);
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        return found;
    }

    @Replace(why = IN_THE_IMAGE)
    Class<?> findClass(String module, String name) {
        Class<?> found = ClassLoaderPatch.findDefinedBy((ClassLoader) (Object) this, name);
        return found != null && java.util.Objects.equals(found.getModule().getName(), module) ? found : null;
    }
}
