package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens the constructor of the system group to the shim. */
@Patches("java.lang.ThreadGroup")
final class ThreadGroupPatch {
    @Shadow
    ThreadGroupPatch() {}
}
