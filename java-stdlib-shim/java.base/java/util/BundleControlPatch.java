package java.util;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import javaot.library.ClassPathResources;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.loader.BuiltinClassLoader;

/** Reads the class path's property bundles with no URL, which would bring in every protocol. */
@Patches("java.util.ResourceBundle$Control")
final class BundleControlPatch {
    @Shadow private native String toResourceName0(String bundleName, String suffix);

    @Original("newBundle0")
    private native ResourceBundle newBundleThroughUrl(String name, String format, ClassLoader loader, boolean reload);

    @Original("needsReload")
    private native boolean hasChanged(
            String name, Locale locale, String format, ClassLoader loader, ResourceBundle bundle, long loadTime);

    @Replace(why = "A built-in loader's files are read from the executable directly.")
    private ResourceBundle newBundle0(String name, String format, ClassLoader loader, boolean reload) throws Throwable {
        if (!(loader instanceof BuiltinClassLoader) && Gates.customLoaders instanceof Gates.CustomLoaders) {
            return newBundleThroughUrl(name, format, loader, reload);
        }
        if (format.equals("java.class")) {
            return instantiate(name, loader);
        }
        if (!format.equals("java.properties")) {
            throw new IllegalArgumentException("unknown format: " + format);
        }
        String file = toResourceName0(name, "properties");
        InputStream contents = file == null ? null : ClassPathResources.open(loader, file);
        return contents == null ? null : new PropertyResourceBundle(contents);
    }

    @Replace(why = "Nothing in the executable changes.")
    public boolean needsReload(
            String name, Locale locale, String format, ClassLoader loader, ResourceBundle bundle, long loadTime) {
        Objects.requireNonNull(bundle);
        Objects.requireNonNull(format);
        if (!(loader instanceof BuiltinClassLoader) && Gates.customLoaders instanceof Gates.CustomLoaders) {
            return hasChanged(name, locale, format, loader, bundle, loadTime);
        }
        return false;
    }

    private static ResourceBundle instantiate(String name, ClassLoader loader) throws Throwable {
        try {
            Class<?> type = loader.loadClass(name);
            if (!ResourceBundle.class.isAssignableFrom(type)) {
                throw new ClassCastException(name + " cannot be cast to ResourceBundle");
            }
            if (!type.getModule().isOpen(type.getPackageName())) {
                throw new IllegalAccessException(type.getModule() + " does not open the package of " + name);
            }
            Constructor<?> constructor = type.getConstructor();
            constructor.setAccessible(true);
            return (ResourceBundle) constructor.newInstance();
        } catch (ClassNotFoundException e) {
            return null;
        } catch (NoSuchMethodException e) {
            throw new InstantiationException(name + " has no public constructor without arguments");
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
