package jdk.internal.loader;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("jdk.internal.loader.ClassLoaders")
final class ClassLoadersPatch {
    @Shadow private static Boot BOOT_LOADER;
    @Shadow private static Platform PLATFORM_LOADER;
    @Shadow private static Application APP_LOADER;

    private ClassLoadersPatch() {}

    @Replace(name = "<clinit>", why = "An executable has no class path to search.")
    private static void initialize() {
        BOOT_LOADER = new Boot(null);
        PLATFORM_LOADER = new Platform(BOOT_LOADER);
        APP_LOADER = new Application((BuiltinClassLoader) (Object) PLATFORM_LOADER, null);
    }

    @Patches("jdk.internal.loader.ClassLoaders$BootClassLoader")
    static final class Boot {
        @Shadow
        Boot(URLClassPath path) {}
    }

    @Patches("jdk.internal.loader.ClassLoaders$PlatformClassLoader")
    static final class Platform {
        @Shadow
        Platform(Boot parent) {}
    }

    @Patches("jdk.internal.loader.ClassLoaders$AppClassLoader")
    static final class Application {
        @Shadow
        Application(BuiltinClassLoader parent, URLClassPath path) {}
    }
}
