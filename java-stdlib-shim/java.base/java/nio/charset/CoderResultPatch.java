package java.nio.charset;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("java.nio.charset.CoderResult")
final class CoderResultPatch {
    private static final String NO_CACHE = "Errors of over four units are rare, and their cache is a concurrent map.";

    @Shadow private static int CR_MALFORMED;
    @Shadow private static int CR_UNMAPPABLE;
    @Shadow private static CoderResult[] malformed4;
    @Shadow private static CoderResult[] unmappable4;

    @Shadow
    private CoderResultPatch(int type, int length) {}

    @Replace(why = NO_CACHE)
    static CoderResult malformedForLength(int length) {
        return error(CR_MALFORMED, length, malformed4);
    }

    @Replace(why = NO_CACHE)
    static CoderResult unmappableForLength(int length) {
        return error(CR_UNMAPPABLE, length, unmappable4);
    }

    private static CoderResult error(int type, int length, CoderResult[] common) {
        if (length <= 0) {
            throw new IllegalArgumentException("Non-positive length");
        }
        return length <= common.length ? common[length - 1] : (CoderResult) (Object) new CoderResultPatch(type, length);
    }
}
