package sun.util.locale.provider;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import javaot.library.Gates;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import sun.util.cldr.CLDRLocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter.Type;

/** Chooses and makes the adapters without logging and reflection. */
@Patches("sun.util.locale.provider.LocaleProviderAdapter")
final class LocaleAdaptersPatch {
    @Shadow private static Map<Type, LocaleProviderAdapter> adapterInstances;
    @Shadow private static ConcurrentMap<?, ?> adapterCache;
    @Shadow private static List<Type> adapterPreference;

    @Replace(name = "<clinit>", why = "The original logs the names that it skips.")
    private static void initialize() {
        adapterInstances = new ConcurrentHashMap<>();
        adapterCache = new ConcurrentHashMap<>();
        List<Type> preference = new ArrayList<>();
        for (String name : System.getProperty("java.locale.providers", "").split(",")) {
            for (Type type : Type.values()) {
                if (type.name().equalsIgnoreCase(name.trim()) && !preference.contains(type)) {
                    preference.add(type);
                }
            }
        }
        if (preference.isEmpty()) {
            preference.add(Type.CLDR);
        }
        preference.add(Type.FALLBACK);
        adapterPreference = List.copyOf(preference);
    }

    @Replace(why = "The original finds the classes by name.")
    public static LocaleProviderAdapter forType(Type type) {
        if (!adapterInstances.containsKey(type)) {
            adapterInstances.putIfAbsent(type, create(type));
        }
        return adapterInstances.get(type);
    }

    private static LocaleProviderAdapter create(Type type) {
        if (type == Type.CLDR) {
            return new CLDRLocaleProviderAdapter();
        }
        if (type == Type.JRE) {
            return new JRELocaleProviderAdapter();
        }
        if (type == Type.FALLBACK) {
            return new FallbackLocaleProviderAdapter();
        }
        if (type == Type.SPI && Gates.localeServices instanceof Gates.LocaleServices) {
            return new SPILocaleProviderAdapter();
        }
        // On Linux the host provides nothing, and nor does a class path without providers.
        return new EmptyLocaleAdapter(type);
    }
}
