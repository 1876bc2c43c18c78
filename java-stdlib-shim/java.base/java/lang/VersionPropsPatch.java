package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens the JDK's version to the shim. */
@Patches("java.lang.VersionProps")
public final class VersionPropsPatch {
    @Shadow public static String VERSION_NUMBER;
    @Shadow public static String VERSION_SPECIFICATION;
    @Shadow public static String java_runtime_version;

    private VersionPropsPatch() {}
}
