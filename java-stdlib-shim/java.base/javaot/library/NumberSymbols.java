package javaot.library;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Locale;
import javaot.patch.SetAtRunTime;

/**
 * All that {@code Formatter} needs to know of a locale.
 *
 * <p>The table has a line for each locale of the JDK: {@code language-script-country-variant=}, then zero, the decimal
 * separator, the group separator and the group size, which is 0 where digits are not grouped.
 */
public final class NumberSymbols {
    private static final NumberSymbols PLAIN = new NumberSymbols(null, '0', '.', ',', 3);

    @SetAtRunTime(why = "It follows the locales that the process uses.")
    private static NumberSymbols latest;

    @SetAtRunTime(why = "It is a file of the executable.")
    private static String table;

    private final Locale locale;
    public final char zero;
    public final char decimalSeparator;
    public final char groupSeparator;
    public final int groupSize;

    private NumberSymbols(Locale locale, char zero, char decimalSeparator, char groupSeparator, int groupSize) {
        this.locale = locale;
        this.zero = zero;
        this.decimalSeparator = decimalSeparator;
        this.groupSeparator = groupSeparator;
        this.groupSize = groupSize;
    }

    /** Null stands for no localisation. */
    public static NumberSymbols of(Locale locale) {
        if (locale == null || locale.equals(Locale.US) || locale.equals(Locale.ENGLISH) || locale.equals(Locale.ROOT)) {
            return PLAIN;
        }
        NumberSymbols symbols = latest;
        if (symbols == null || !locale.equals(symbols.locale)) {
            latest = symbols = find(locale);
        }
        return symbols;
    }

    private static NumberSymbols find(Locale locale) {
        String language = locale.getLanguage() + "-";
        String script = locale.getScript() + "-";
        String country = locale.getCountry() + "-";
        NumberSymbols exact = lookUp(locale, language + script + country + locale.getVariant());
        if (Gates.unusualLocales instanceof Gates.UnusualLocales) {
            if (exact == null || locale.hasExtensions() || Gates.localeServices != null) {
                return askProviders(locale);
            }
        }
        String[] parents = {language + script + country, language + script + "-", language + "--", "---"};
        for (int i = 0; exact == null; i++) {
            exact = lookUp(locale, parents[i]);
        }
        return exact;
    }

    private static NumberSymbols lookUp(Locale locale, String key) {
        String lines = readTable();
        int line = lines.indexOf("\n" + key + "=");
        if (line < 0) {
            return null;
        }
        int at = line + key.length() + 2;
        int groupSize = lines.charAt(at + 3) - '0';
        return new NumberSymbols(locale, lines.charAt(at), lines.charAt(at + 1), lines.charAt(at + 2), groupSize);
    }

    private static String readTable() {
        String lines = table;
        if (lines == null) {
            table = lines = EmbeddedFiles.readText("locales/number-symbols");
        }
        return lines;
    }

    private static NumberSymbols askProviders(Locale locale) {
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
        int groupSize = PLAIN.groupSize;
        if (NumberFormat.getNumberInstance(locale) instanceof DecimalFormat format) {
            groupSize = format.isGroupingUsed() ? format.getGroupingSize() : 0;
        }
        return new NumberSymbols(
                locale, symbols.getZeroDigit(), symbols.getDecimalSeparator(), symbols.getGroupingSeparator(), groupSize);
    }
}
