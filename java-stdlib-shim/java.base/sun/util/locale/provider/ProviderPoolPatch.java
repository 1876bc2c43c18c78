package sun.util.locale.provider;

import java.util.List;
import java.util.Locale;
import java.util.spi.LocaleServiceProvider;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import sun.util.locale.provider.LocaleServiceProviderPool.LocalizedObjectGetter;

/** The originals log what they skip, and would bring logging into every program that formats a date. */
@Patches("sun.util.locale.provider.LocaleServiceProviderPool")
final class ProviderPoolPatch {
    private static final String WHY = "The original logs.";

    @Shadow private native List<LocaleServiceProvider> findProviders(Locale locale, boolean onlyFirst);

    @Replace(why = WHY)
    private <S> S getLocalizedObjectImpl(
            LocalizedObjectGetter<LocaleServiceProvider, S> getter, Locale locale, boolean onlyFirst, String key,
            Object... parameters) {
        for (Locale candidate : LocaleServiceProviderPool.getLookupLocales(locale)) {
            for (LocaleServiceProvider provider : findProviders(candidate, onlyFirst)) {
                S answer = getter.getObject(provider, locale, key, parameters);
                if (answer != null) {
                    return answer;
                }
            }
        }
        return null;
    }

    /** Two old locales are known by their extensions. The others are looked up without any. */
    @Replace(why = WHY)
    static Locale getLookupLocale(Locale locale) {
        boolean isOld = locale.equals(JRELocaleConstants.JA_JP_JP) || locale.equals(JRELocaleConstants.TH_TH_TH);
        return isOld ? locale : locale.stripExtensions();
    }
}
