package java.util;

import javaot.library.NumberSymbols;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Numbers are localised from a small table, so that formatting does not bring in the locale providers. */
@Patches("java.util.Formatter")
final class FormatterPatch {
    private static final String WHY = "DecimalFormatSymbols needs all the locale machinery.";

    @Replace(why = WHY)
    private static char getZero(Locale locale) {
        return NumberSymbols.of(locale).zero;
    }

    @Replace(why = WHY)
    private static char getDecimalSeparator(Locale locale) {
        return NumberSymbols.of(locale).decimalSeparator;
    }
}
