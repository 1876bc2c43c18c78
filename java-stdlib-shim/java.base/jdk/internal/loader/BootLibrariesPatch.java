package jdk.internal.loader;

import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.internal.loader.BootLoader")
final class BootLibrariesPatch {
    @Replace(why = "The natives of the JDK are part of the executable.")
    static void loadLibrary(String name) {}
}
