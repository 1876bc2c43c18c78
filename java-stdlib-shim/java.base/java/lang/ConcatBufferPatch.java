package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.runtime.Unfilled;
import jdk.internal.vm.annotation.ForceInline;

@Patches("java.lang.StringConcatHelper")
final class ConcatBufferPatch {
    private ConcatBufferPatch() {}

    @Replace(why = "Unsafe's way to an array that is not zeroed is an intrinsic of HotSpot's.")
    @ForceInline
    static byte[] newArray(int length) {
        if (length < 0) {
            throw new OutOfMemoryError("Overflow: String length out of range");
        }
        return Unfilled.bytes(length);
    }
}
