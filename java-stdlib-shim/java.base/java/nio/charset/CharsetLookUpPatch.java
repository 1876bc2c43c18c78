package java.nio.charset;

import java.nio.charset.spi.CharsetProvider;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import sun.nio.cs.CommonCharsetsPatch;

/** A program that names only the standard charsets gets no others, and no search for providers. */
@Patches("java.nio.charset.Charset")
final class CharsetLookUpPatch {
    @Shadow private static CharsetProvider standardProvider;

    @Shadow private static native void cache(String name, Charset charset);

    @Original("lookup2")
    private static native Charset lookUpAnywhere(String name);

    @Replace(why = "The rare charsets are megabytes of tables.")
    private static Charset lookup2(String name) {
        Charset common = lookUpCommon(name);
        if (common != null) {
            cache(name, common);
            return common;
        }
        if (Gates.allCharsets instanceof Gates.AllCharsets) {
            return lookUpAnywhere(name);
        }
        throw new InternalError("the compiler found no look-up of the charset " + name);
    }

    /** The compiler asks this too, to see whether a name needs the rare ones. */
    private static Charset lookUpCommon(String name) {
        return ((CommonCharsetsPatch) (Object) standardProvider).existing(name);
    }
}
