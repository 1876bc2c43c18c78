package javaot.library;

import java.io.InputStream;
import java.net.URL;
import sun.net.www.ParseUtil;

/** The resources of the JDK's modules. Each method answers null for one that is not there. */
public final class ModuleResources {
    private ModuleResources() {}

    public static byte[] read(String module, String name) {
        return EmbeddedFiles.read(fileName(module, name));
    }

    public static InputStream open(String module, String name) {
        return EmbeddedFiles.open(fileName(module, name));
    }

    public static URL url(String module, String name) {
        if (!EmbeddedFiles.exists(fileName(module, name))) {
            return null;
        }
        return ClassPathResources.urlOf("jrt:/" + module + "/" + ParseUtil.encodePath(name, false));
    }

    private static String fileName(String module, String name) {
        return "modules/" + module + "/" + name;
    }
}
