package javaot.library;

import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javaot.patch.SetAtRunTime;
import jdk.internal.loader.ClassLoaders;
import sun.net.www.ParseUtil;

/** The resources of the class path, as the built-in loaders see them. Each entry's are a jar of their own. */
public final class ClassPathResources {
    @SetAtRunTime(why = "The list of jars is a file of the executable.")
    private static volatile List<String> jars;

    private ClassPathResources() {}

    /** A resource in one of the jars. */
    public static final class Found {
        private final String jar;
        private final String name;
        private final boolean isFolder;

        private Found(String jar, String name, boolean isFolder) {
            this.jar = jar;
            this.name = name;
            this.isFolder = isFolder;
        }

        public InputStream open() {
            return EmbeddedFiles.open(jar + "!/" + name + (isFolder ? "/" : ""));
        }

        public String location() {
            return "jar:file:" + ParseUtil.encodePath(EmbeddedFiles.MOUNT_POINT + jar + "!/" + name, false);
        }

        public URL url() {
            return urlOf(location());
        }
    }

    /** In the order of the class path, which only the application's loader searches. */
    public static List<Found> find(ClassLoader loader, String name) {
        Objects.requireNonNull(name);
        List<Found> found = new ArrayList<>();
        if (loader != ClassLoaders.appClassLoader()) {
            return found;
        }
        for (String jar : jars()) {
            String file = jar + "!/" + name;
            boolean isFile = EmbeddedFiles.exists(file);
            if (isFile || EmbeddedFiles.exists(file + "/")) {
                found.add(new Found(jar, name, !isFile));
            }
        }
        return found;
    }

    /** Null if there is none, as for {@link #url}. */
    public static InputStream open(ClassLoader loader, String name) {
        List<Found> found = find(loader, name);
        return found.isEmpty() ? null : found.get(0).open();
    }

    public static URL url(ClassLoader loader, String name) {
        List<Found> found = find(loader, name);
        return found.isEmpty() ? null : found.get(0).url();
    }

    @SuppressWarnings("deprecation")
    static URL urlOf(String location) {
        try {
            return new URL(location);
        } catch (MalformedURLException e) {
            throw new InternalError(e);
        }
    }

    private static List<String> jars() {
        List<String> names = jars;
        if (names == null) {
            names = new ArrayList<>();
            String list = EmbeddedFiles.readText("jars");
            for (int start = 0, end; (end = list.indexOf('\n', start)) >= 0; start = end + 1) {
                names.add(list.substring(start, end));
            }
            jars = names;
        }
        return names;
    }
}
