package sun.net.spi;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.net.spi.DefaultProxySelector")
final class DefaultProxySelectorPatch {
    /** The desktop's proxy settings are not read, as on a machine without GNOME's libraries. */
    @Implement
    private static boolean init() {
        return false;
    }
}
