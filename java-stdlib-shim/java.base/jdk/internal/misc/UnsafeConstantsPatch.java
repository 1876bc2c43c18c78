package jdk.internal.misc;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("jdk.internal.misc.UnsafeConstants")
final class UnsafeConstantsPatch {
    @Shadow private static int ADDRESS_SIZE0;
    @Shadow private static int PAGE_SIZE;
    @Shadow private static boolean UNALIGNED_ACCESS;

    private UnsafeConstantsPatch() {}

    @Replace(name = "<clinit>", why = "HotSpot fills these in from outside.")
    private static void initialize() {
        ADDRESS_SIZE0 = Long.BYTES;
        PAGE_SIZE = 4096;
        UNALIGNED_ACCESS = true;
    }
}
