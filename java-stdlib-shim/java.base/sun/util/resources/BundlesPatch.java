package sun.util.resources;

import java.util.List;
import java.util.Locale;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** The JDK's locale data comes from files in the executable, in place of classes. */
@Patches("sun.util.resources.Bundles")
final class BundlesPatch {
    @Replace(why = "The original finds a class for each bundle by name.")
    public static ResourceBundle of(String baseName, Locale locale, Bundles.Strategy strategy) {
        ResourceBundle bundle = null;
        String chain = baseName;
        List<Locale> candidates = strategy.getCandidateLocales(baseName, locale);
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Locale candidate = candidates.get(i);
            String name = strategy.toBundleName(baseName, candidate);
            if (!StoredBundles.exists(name)) {
                name = Bundles.toOtherBundleName(baseName, name, candidate);
            }
            if (StoredBundles.exists(name)) {
                chain = chain + " " + candidate;
                bundle = StoredBundles.get(chain, name, baseName, candidate, bundle);
            }
        }
        if (bundle == null) {
            String message = "Can't find bundle for base name " + baseName + ", locale " + locale;
            throw new MissingResourceException(message, baseName + "_" + locale, "");
        }
        return bundle;
    }
}
