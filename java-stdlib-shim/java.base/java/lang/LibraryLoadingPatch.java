package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.lang.System")
final class LibraryLoadingPatch {
    private LibraryLoadingPatch() {}

    @Implement
    static String mapLibraryName(String name) {
        return "lib".concat(name).concat(".so");
    }
}
