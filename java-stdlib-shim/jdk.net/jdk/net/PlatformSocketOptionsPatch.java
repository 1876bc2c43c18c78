package jdk.net;

import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.net.ExtendedSocketOptions$PlatformSocketOptions")
final class PlatformSocketOptionsPatch {
    @Replace(why = "The class is known, so it need not be found by name.")
    private static ExtendedSocketOptions.PlatformSocketOptions create() {
        return new LinuxSocketOptions();
    }
}
