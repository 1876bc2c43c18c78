package javaot.boot;

import java.lang.ref.Reference;
import java.lang.reflect.AccessibleObject;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;
import jdk.internal.module.BootLayer;

/**
 * The part of the JDK's start-up that is the same in every process. The compiler runs it once, into the snapshot.
 *
 * <p>It may write to any object, but the initialisers that it triggers obey the usual rule, so nothing of the build
 * machine reaches the image.
 */
public final class Boot {
    /** The last of the levels that {@code VM.initLevel} goes through. */
    private static final int BOOTED = 4;

    private Boot() {}

    /**
     * @param defaults keys and values of system properties
     * @param modules the names of the boot layer's modules
     * @param packages see {@link Packages}
     */
    static void run(boolean assertions, String[] defaults, String[] modules, String[] packages) {
        Options.defaults = defaults;
        Options.assertions = assertions;
        Packages.described = packages;
        SystemPropertiesPatch.setJavaLangAccess();
        // The JDK counts on the VM to initialise these, which publish their shared secrets.
        Unsafe.getUnsafe().ensureClassInitialized(AccessibleObject.class);
        Unsafe.getUnsafe().ensureClassInitialized(Reference.class);
        VM.initLevel(1);
        SystemPropertiesPatch.bootLayer = BootLayer.define(modules);
        ClassLoaderPatch.scl = ClassLoaders.appClassLoader();
        adopt(ClassLoaders.appClassLoader().getUnnamedModule());
        VM.initLevel(BOOTED);
    }

    /** Tells the compiler which module the application's classes belong to. */
    private static native void adopt(Module unnamed);
}
