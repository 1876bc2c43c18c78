package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens the JDK's version to the shim. */
@Patches("java.lang.VersionProps")
final class VersionPropsPatch {
    @Shadow static String VERSION_NUMBER;

    private VersionPropsPatch() {}
}
