package jdk.internal.loader;

import java.net.URL;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Callers fold these answers, and so keep no code for the URLs that they would get. */
@Patches("jdk.internal.loader.BootLoader")
final class BootResourcesPatch {
    private static final String WHY = "There is no boot class path.";

    @Replace(why = WHY)
    public static boolean hasClassPath() {
        return false;
    }

    @Replace(why = WHY)
    public static URL findResource(String name) {
        return null;
    }
}
