package javaot.jni;

import javaot.os.NativeMemory;
import jdk.internal.loader.NativeLibraries;

/** Opens the application's native libraries. They are never unloaded, since no class is. */
public final class Libraries {
    private static final int JNI_VERSION_1_1 = 0x10001;

    private Libraries() {}

    /** Gives the library's handle, or 0 if it cannot be opened and is optional. */
    public static long open(String path, boolean isRequired) {
        try (NativeMemory name = NativeMemory.of(path)) {
            long library = Boundary.openLibrary(name.address);
            if (library == 0 && isRequired) {
                throw new UnsatisfiedLinkError(path + ": " + NativeMemory.textAt(Boundary.libraryError()));
            }
            return library;
        }
    }

    /** Runs {@code JNI_OnLoad}, and gives the version of JNI that the library needs. */
    public static int start(long library, String path, Class<?> loadingClass) {
        long onLoad = symbol(library, "JNI_OnLoad");
        int version = onLoad == 0 ? JNI_VERSION_1_1
                : (Integer) NativeMethod.call(loadingClass, onLoad, Functions.VM, null, "I", new Object[0]);
        if (!Functions.supports(version)) {
            throw new UnsatisfiedLinkError("unsupported JNI version 0x" + Integer.toHexString(version) + " required by " + path);
        }
        return version;
    }

    public static long symbol(long library, String name) {
        try (NativeMemory text = NativeMemory.of(name)) {
            return Boundary.findSymbol(library, text.address);
        }
    }

    /** Looks in the libraries that the class's loader has loaded. */
    static long find(Class<?> holder, String symbol) {
        NativeLibraries libraries = jdk.internal.access.SharedSecrets.getJavaLangAccess().nativeLibrariesFor(holder.getClassLoader());
        return libraries.find(symbol);
    }
}
