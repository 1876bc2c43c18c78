package sun.nio.fs;

import java.nio.charset.Charset;
import javaot.os.NativeText;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("sun.nio.fs.Util")
final class UtilPatch {
    @Shadow private static Charset jnuEncoding;

    @Replace(name = "<clinit>", why = "A look-up by a computed name would keep every charset.")
    private static void initialize() {
        jnuEncoding = NativeText.charset();
    }
}
