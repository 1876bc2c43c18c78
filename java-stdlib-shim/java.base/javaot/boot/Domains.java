package javaot.boot;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import javaot.patch.SetAtRunTime;

/** The protection domains of the image's classes, one for each module. */
public final class Domains {
    @SetAtRunTime(why = "The application's names the executable.")
    private static Map<Module, ProtectionDomain> known;

    private Domains() {}

    public static synchronized ProtectionDomain of(Module module) {
        if (known == null) {
            known = new HashMap<>();
        }
        ProtectionDomain domain = known.get(module);
        if (domain == null) {
            CodeSource source = new CodeSource(location(module), (CodeSigner[]) null);
            domain = new ProtectionDomain(source, new Permissions(), module.getClassLoader(), null);
            known.put(module, domain);
        }
        return domain;
    }

    private static URL location(Module module) {
        URI place = module.isNamed() ? URI.create("jrt:/" + module.getName()) : new File(Host.executable()).toURI();
        try {
            return place.toURL();
        } catch (MalformedURLException e) {
            throw new InternalError(e);
        }
    }
}
