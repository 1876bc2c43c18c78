package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.lang.ProcessImpl$LaunchMechanism")
final class LaunchMechanismPatch {
    @Shadow static LaunchMechanismPatch POSIX_SPAWN;
}
