package sun.util.resources;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import javaot.library.EmbeddedFiles;
import jdk.internal.access.JavaUtilResourceBundleAccess;
import jdk.internal.access.SharedSecrets;

/**
 * Makes resource bundles from the files that the compiler extracts from the JDK's bundle classes.
 *
 * <p>A file is a byte for the bundle's superclass, a count, and that many keys and values. A value is the index of an
 * earlier one, or a tag, a length and the elements. Numbers are big-endian ints.
 */
final class StoredBundles {
    private static final int TEXT = -1;
    private static final int TEXTS = -2;

    private static final Map<String, ResourceBundle> LOADED = new ConcurrentHashMap<>();

    private final DataInputStream in;
    private final List<Object> values = new ArrayList<>();

    private StoredBundles(String className) {
        in = new DataInputStream(EmbeddedFiles.open("locales/" + className));
    }

    static boolean exists(String className) {
        return EmbeddedFiles.exists("locales/" + className);
    }

    /** @param chain names the bundle with all its parents, which depend on the locale that was asked for */
    static ResourceBundle get(String chain, String className, String baseName, Locale locale, ResourceBundle parent) {
        if (!LOADED.containsKey(chain)) {
            ResourceBundle bundle = new StoredBundles(className).readBundle();
            JavaUtilResourceBundleAccess access = SharedSecrets.getJavaUtilResourceBundleAccess();
            access.setParent(bundle, parent);
            access.setLocale(bundle, locale);
            access.setName(bundle, baseName);
            LOADED.putIfAbsent(chain, bundle);
        }
        return LOADED.get(chain);
    }

    private ResourceBundle readBundle() {
        try {
            int kind = in.readByte();
            Object[][] contents = new Object[in.readInt()][];
            for (int i = 0; i < contents.length; i++) {
                contents[i] = new Object[] {readValue(), readValue()};
            }
            return bundleOf(kind, contents);
        } catch (IOException e) {
            throw new InternalError(e);
        }
    }

    private Object readValue() throws IOException {
        int tag = in.readInt();
        if (tag >= 0) {
            return values.get(tag);
        }
        int length = in.readInt();
        Object value = tag == TEXT ? readText(length) : tag == TEXTS ? readTexts(length) : in.readNBytes(length);
        values.add(value);
        return value;
    }

    private String readText(int length) throws IOException {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[i] = in.readChar();
        }
        return new String(text);
    }

    private String[] readTexts(int length) throws IOException {
        String[] texts = new String[length];
        for (int i = 0; i < length; i++) {
            texts[i] = (String) readValue();
        }
        return texts;
    }

    private static ResourceBundle bundleOf(int kind, Object[][] contents) {
        return switch (kind) {
            case 0 -> new TimeZoneNamesBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
            case 1 -> new OpenListResourceBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
            case 2 -> new ParallelListResourceBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
            default -> new ListResourceBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
        };
    }
}
