package javaot.library;

/**
 * Keeps out code that a common method needs only for uncommon arguments.
 *
 * <p>A gate is open when its field holds an instance of its class. Test that with {@code instanceof} right in the
 * {@code if}: the analysis reads nothing behind such a test until the class has an instance. The compiler calls the
 * openers, and its {@code analysis/library/gates.rs} says when. An initialiser that comes to a gate waits for run time.
 */
public final class Gates {
    /** Charsets other than those of {@code StandardCharsets}. */
    public static final class AllCharsets {}

    /** Class loaders other than the built-in ones, whose resources can only be had through URLs. */
    public static final class CustomLoaders {}

    /** The {@code %t} conversions of {@code Formatter}. */
    public static final class DateConversions {}

    /** Jars other than those in the executable: they may be signed, or far away. */
    public static final class ForeignJars {}

    /** The application's own providers of locale data. */
    public static final class LocaleServices {}

    /** Locales whose number symbols are not in the table of {@link NumberSymbols}. */
    public static final class UnusualLocales {}

    public static Object allCharsets;
    public static Object customLoaders;
    public static Object dateConversions;
    public static Object foreignJars;
    public static Object localeServices;
    public static Object unusualLocales;

    private Gates() {}

    static void openAllCharsets() {
        allCharsets = new AllCharsets();
    }

    static void openCustomLoaders() {
        customLoaders = new CustomLoaders();
    }

    static void openDateConversions() {
        dateConversions = new DateConversions();
    }

    static void openForeignJars() {
        foreignJars = new ForeignJars();
    }

    static void openLocaleServices() {
        localeServices = new LocaleServices();
    }

    static void openUnusualLocales() {
        unusualLocales = new UnusualLocales();
    }
}
