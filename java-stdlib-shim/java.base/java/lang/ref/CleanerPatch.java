package java.lang.ref;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Opens the private constructor, which starts no thread, to the shim. */
@Patches("java.lang.ref.Cleaner")
final class CleanerPatch {
    @Shadow
    CleanerPatch() {}
}
