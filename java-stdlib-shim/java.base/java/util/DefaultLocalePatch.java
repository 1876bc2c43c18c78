package java.util;

import java.text.ParsePosition;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import sun.util.locale.InternalLocaleBuilder;
import sun.util.locale.LanguageTag;
import sun.util.locale.LocaleExtensions;

/** The default locales come from the running process, when first asked for. */
@Patches("java.util.Locale")
final class DefaultLocalePatch {
    private static final String WHY = "It follows the environment.";

    @Shadow @SetAtRunTime(why = WHY) private static volatile Locale defaultLocale;
    @Shadow @SetAtRunTime(why = WHY) private static volatile Locale defaultDisplayLocale;
    @Shadow @SetAtRunTime(why = WHY) private static volatile Locale defaultFormatLocale;

    @Shadow private static native Locale initDefault();

    @Replace(why = "The original brings in regular expressions.")
    private static Optional<LocaleExtensions> getDefaultExtensions(String extensions) {
        if (extensions == null || extensions.isEmpty()) {
            return Optional.empty();
        }
        LanguageTag tag = LanguageTag.parse("und-" + extensions.replace('_', '-'), new ParsePosition(0), true);
        return Optional.ofNullable(new InternalLocaleBuilder().setLanguageTag(tag).getLocaleExtensions());
    }

    @Getter(value = "defaultLocale", why = WHY)
    private static Locale processDefault() {
        if (defaultLocale == null) {
            synchronized (Locale.class) {
                if (defaultLocale == null) {
                    defaultLocale = initDefault();
                }
            }
        }
        return defaultLocale;
    }
}
