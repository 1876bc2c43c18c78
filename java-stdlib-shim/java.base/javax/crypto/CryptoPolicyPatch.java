package javax.crypto;

import java.io.InputStream;
import java.security.Security;
import java.util.Objects;
import javaot.library.EmbeddedFiles;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/** Reads the JDK's cryptographic policies from the executable. */
@Patches("javax.crypto.JceSecurity")
final class CryptoPolicyPatch {
    @Shadow private static CryptoPermissions defaultPolicy;
    @Shadow private static CryptoPermissions exemptPolicy;

    @Replace(why = "The original lists a folder of the JDK.")
    private static void setupJurisdictionPolicies() throws Exception {
        String name = Objects.requireNonNullElse(Security.getProperty("crypto.policy"), "unlimited");
        defaultPolicy = policy(name + "/default_local.policy");
        exemptPolicy = policy(name + "/exempt_local.policy");
        if (defaultPolicy == null) {
            throw new SecurityException("Can't read cryptographic policy directory: " + name);
        }
    }

    private static CryptoPermissions policy(String path) throws Exception {
        InputStream file = EmbeddedFiles.open("jdk/conf/security/policy/" + path);
        if (file == null) {
            return null;
        }
        CryptoPermissions permissions = new CryptoPermissions();
        permissions.load(file);
        return permissions;
    }
}
