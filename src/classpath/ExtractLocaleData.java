import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes the locale data of the JDK that runs it to a zip file. The shim's {@code NumberSymbols} and
 * {@code StoredBundles} read the files, and describe their formats.
 */
public final class ExtractLocaleData {
    private static final Pattern BUNDLE_FILE = Pattern.compile("sun/(text|util)/resources/(cldr/)?(ext/)?"
            + "(BreakIterator(Info|Resources)|CalendarData|CollationData|CurrencyNames|FormatData"
            + "|JavaTimeSupplementary|LocaleNames|TimeZoneNames)(_\\w+)?\\.class");

    /** A bundle's kind is the index of the first of these that it extends. */
    private static final List<String> BUNDLE_KINDS = List.of(
            "sun.util.resources.TimeZoneNamesBundle",
            "sun.util.resources.OpenListResourceBundle",
            "sun.util.resources.ParallelListResourceBundle",
            "java.util.ResourceBundle");

    private static final int TEXT = -1;
    private static final int TEXTS = -2;
    private static final int BYTES = -3;

    private final ZipOutputStream zip;
    private final DataOutputStream out;
    /** The values of the current file. Strings are alike by content, and arrays by identity. */
    private final Map<Object, Integer> written = new HashMap<>();

    private ExtractLocaleData(ZipOutputStream zip) {
        this.zip = zip;
        this.out = new DataOutputStream(new BufferedOutputStream(zip));
    }

    public static void main(String[] args) throws Exception {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[1])))) {
            ExtractLocaleData extractor = new ExtractLocaleData(zip);
            if (args[0].equals("NumberSymbols")) {
                extractor.writeNumberSymbols();
            } else {
                extractor.writeBundles("java.base");
                extractor.writeBundles("jdk.localedata");
            }
            extractor.out.flush();
        }
    }

    private void startFile(String name) throws IOException {
        out.flush();
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        written.clear();
    }

    private void writeNumberSymbols() throws IOException {
        Map<String, Locale> locales = new TreeMap<>();
        for (Locale available : Locale.getAvailableLocales()) {
            for (Locale it : List.of(available, Locale.of(available.getLanguage(), available.getCountry()))) {
                locales.put(String.join("-", it.getLanguage(), it.getScript(), it.getCountry(), it.getVariant()), it);
            }
        }
        StringBuilder text = new StringBuilder();
        locales.forEach((key, locale) -> {
            DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
            DecimalFormat format = (DecimalFormat) NumberFormat.getNumberInstance(locale);
            text.append('\n').append(key).append('=').append(symbols.getZeroDigit());
            text.append(symbols.getDecimalSeparator()).append(symbols.getGroupingSeparator());
            text.append(format.isGroupingUsed() ? format.getGroupingSize() : 0);
        });
        startFile("number-symbols");
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    private void writeBundles(String moduleName) throws Exception {
        ModuleReference module = ModuleFinder.ofSystem().find(moduleName).orElse(null);
        if (module == null) {
            return;
        }
        try (ModuleReader reader = module.open()) {
            for (String file : reader.list().filter(BUNDLE_FILE.asMatchPredicate()).sorted().toList()) {
                Class<?> type = Class.forName(file.replace(".class", "").replace('/', '.'));
                writeBundle((ResourceBundle) type.getConstructor().newInstance());
            }
        }
    }

    private void writeBundle(ResourceBundle bundle) throws Exception {
        startFile(bundle.getClass().getName());
        int kind = 0;
        while (!Class.forName(BUNDLE_KINDS.get(kind)).isInstance(bundle)) {
            kind++;
        }
        out.writeByte(kind);
        Object[][] contents = contentsOf(bundle);
        out.writeInt(contents.length);
        for (Object[] pair : contents) {
            writeValue(pair[0]);
            writeValue(pair[1]);
        }
    }

    /** In the bundle's own order where it has one: that of time-zone names decides how they are parsed. */
    private static Object[][] contentsOf(ResourceBundle bundle) throws ReflectiveOperationException {
        if (!bundle.getClass().getSimpleName().startsWith("BreakIteratorResources")) {
            Method getContents = bundle.getClass().getDeclaredMethod("getContents");
            getContents.setAccessible(true);
            return (Object[][]) getContents.invoke(bundle);
        }
        List<Object[]> pairs = new ArrayList<>();
        for (String key : new TreeSet<>(bundle.keySet())) {
            pairs.add(new Object[] {key, bundle.getObject(key)});
        }
        return pairs.toArray(Object[][]::new);
    }

    private void writeValue(Object value) throws IOException {
        Integer earlier = written.get(value);
        if (earlier != null) {
            out.writeInt(earlier);
            return;
        }
        switch (value) {
            case String text -> {
                writeHeader(TEXT, text.length());
                out.writeChars(text);
            }
            case String[] texts -> {
                writeHeader(TEXTS, texts.length);
                for (String text : texts) {
                    writeValue(text);
                }
            }
            case byte[] bytes -> {
                writeHeader(BYTES, bytes.length);
                out.write(bytes);
            }
            default -> throw new IOException("a bundle holds a " + value.getClass());
        }
        written.put(value, written.size());
    }

    private void writeHeader(int tag, int length) throws IOException {
        out.writeInt(tag);
        out.writeInt(length);
    }
}
