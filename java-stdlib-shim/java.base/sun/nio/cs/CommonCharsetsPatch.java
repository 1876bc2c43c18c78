package sun.nio.cs;

import java.nio.charset.Charset;
import java.util.Map;
import javaot.patch.Patches;
import javaot.patch.Shadow;

/** Finds the charsets that need no reflection. */
@Patches("sun.nio.cs.StandardCharsets")
public final class CommonCharsetsPatch {
    private CommonCharsetsPatch() {}

    @Shadow private native Map<String, String> aliasMap();
    @Shadow private native Map<String, Charset> cache();
    @Shadow private static native String toLower(String name);

    /** One of {@code java.nio.charset.StandardCharsets}, one that has been looked up before, or null. */
    public synchronized Charset existing(String name) {
        String key = toLower(name);
        String canonical = aliasMap().get(key);
        return cache().get(canonical == null ? key : canonical);
    }
}
