package sun.util.locale.provider;

import java.util.Map;
import javaot.library.Gates;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import sun.util.cldr.CLDRLocaleProviderAdapter;

/** Makes the adapters without reflection. */
@Patches("sun.util.locale.provider.LocaleProviderAdapter")
final class LocaleAdaptersPatch {
    @Shadow private static Map<LocaleProviderAdapter.Type, LocaleProviderAdapter> adapterInstances;

    @Replace(why = "The original finds the classes by name.")
    public static LocaleProviderAdapter forType(LocaleProviderAdapter.Type type) {
        if (!adapterInstances.containsKey(type)) {
            adapterInstances.putIfAbsent(type, create(type));
        }
        return adapterInstances.get(type);
    }

    private static LocaleProviderAdapter create(LocaleProviderAdapter.Type type) {
        if (type == LocaleProviderAdapter.Type.CLDR) {
            return new CLDRLocaleProviderAdapter();
        }
        if (type == LocaleProviderAdapter.Type.JRE) {
            return new JRELocaleProviderAdapter();
        }
        if (type == LocaleProviderAdapter.Type.FALLBACK) {
            return new FallbackLocaleProviderAdapter();
        }
        if (type == LocaleProviderAdapter.Type.SPI && Gates.localeServices instanceof Gates.LocaleServices) {
            return new SPILocaleProviderAdapter();
        }
        // On Linux the host provides nothing, and nor does a class path without providers.
        return new EmptyLocaleAdapter(type);
    }
}
