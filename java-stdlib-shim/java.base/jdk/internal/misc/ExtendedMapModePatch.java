package jdk.internal.misc;

import java.nio.channels.MapModePatch;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("jdk.internal.misc.ExtendedMapMode")
final class ExtendedMapModePatch {
    @Shadow private static MapModePatch READ_ONLY_SYNC;
    @Shadow private static MapModePatch READ_WRITE_SYNC;

    @Replace(name = "<clinit>", why = "Mapping a file should not need method handles to call a private constructor.")
    private static void initialize() {
        READ_ONLY_SYNC = new MapModePatch("READ_ONLY_SYNC");
        READ_WRITE_SYNC = new MapModePatch("READ_WRITE_SYNC");
    }
}
