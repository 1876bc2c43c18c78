package jdk.internal.loader;

import javaot.jni.Libraries;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("jdk.internal.loader.NativeLibraries")
final class NativeLibrariesPatch {
    private NativeLibrariesPatch() {}

    @Implement
    private static boolean load(NativeLibraries.NativeLibraryImpl library, String path, boolean isBuiltin, boolean isRequired) {
        long handle = Libraries.open(path, isRequired);
        if (handle != 0) {
            library.jniVersion = Libraries.start(handle, path, library.fromClass);
            library.handle = handle;
        }
        return handle != 0;
    }

    /** No library is linked into the executable. */
    @Implement
    private static String findBuiltinLib(String name) {
        return null;
    }

    @Patches("jdk.internal.loader.NativeLibrary")
    static final class Library {
        @Implement
        static long findEntry0(long handle, String name) {
            return Libraries.symbol(handle, name);
        }
    }
}
