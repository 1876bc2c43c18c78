package java.security;

import java.net.URL;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Every socket and digest reads the security properties, so they must not bring in the URL protocols. */
@Patches("java.security.Security$SecPropLoader")
final class SecurityPropertiesPatch {
    @Replace(why = "Paths and file: URLs never come here.")
    private static void loadFromUrl(URL url, PropertiesModePatch mode) {
        // The caller ignores exceptions, and would go on with weaker settings than the user meant.
        throw new InternalError("java.security.properties must name a file in a javaot executable, not " + url);
    }
}
