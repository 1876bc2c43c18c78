package java.util;

import javaot.patch.Faster;
import javaot.patch.Patches;
import javaot.runtime.Unfilled;
import jdk.internal.vm.annotation.DontInline;

/** The copy behind most new strings. It overwrites the whole new array, which then needs no zeroing. */
@Patches("java.util.Arrays")
final class ArrayRangePatch {
    private ArrayRangePatch() {}

    @Faster
    static byte[] copyOfRange(byte[] original, int from, int to) {
        int length = to - from;
        if (original == null || (from | length) < 0 || from > original.length) {
            copyOfRange(original, from, to);
            throw new InternalError("a bad range was copied");
        }
        if (length > original.length - from) {
            return paddedRest(original, from, length);
        }
        byte[] copy = Unfilled.bytes(length);
        System.arraycopy(original, from, copy, 0, length);
        return copy;
    }

    @DontInline
    private static byte[] paddedRest(byte[] original, int from, int length) {
        byte[] copy = new byte[length];
        System.arraycopy(original, from, copy, 0, original.length - from);
        return copy;
    }
}
