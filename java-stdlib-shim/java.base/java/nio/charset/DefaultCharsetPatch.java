package java.nio.charset;

import javaot.boot.Encodings;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;

@Patches("java.nio.charset.Charset")
final class DefaultCharsetPatch {
    @Shadow @SetAtRunTime(why = "The process may choose it.") private static Charset defaultCharset;

    private DefaultCharsetPatch() {}

    @Replace(why = "A look-up by a computed name would keep every charset, and the properties.")
    static Charset defaultCharset() {
        if (defaultCharset == null) {
            defaultCharset = Encodings.ofFiles();
        }
        return defaultCharset;
    }
}
