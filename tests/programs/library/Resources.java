import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;

public class Resources {
    static String text(InputStream in) throws IOException {
        try (in) {
            return in == null ? "missing" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static void list(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            System.out.println(files.map(file -> folder.relativize(file).toString()).sorted().toList());
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = Resources.class.getClassLoader();
        for (String name : new String[] {"soup", "drinks/green tea", "empty", "absent"}) {
            String path = "menu/" + name + ".txt";
            System.out.println(text(Resources.class.getResourceAsStream("/" + path)));
            System.out.println(text(ClassLoader.getSystemResourceAsStream(path)));
            for (URL url : Collections.list(loader.getResources(path))) {
                System.out.println(url.openConnection().getContentLength() + text(url.toURI().toURL().openStream()));
            }
        }
        System.out.println(text(ClassLoader.getPlatformClassLoader().getResourceAsStream("menu/soup.txt")));
        try (URLClassLoader child = new URLClassLoader(new URL[0], loader)) {
            System.out.println(text(child.getResourceAsStream("menu/soup.txt")));
        }
        try (InputStream own = Resources.class.getResourceAsStream("Resources.class")) {
            System.out.println(Integer.toHexString(own.read()));
        }

        System.out.println(Files.isDirectory(Path.of(System.getProperty("java.home"))));
        System.out.println(Files.notExists(Path.of(System.getProperty("java.home"), "absent")));

        URI folder = loader.getResource("menu").toURI();
        if (folder.getScheme().equals("file")) {
            list(Path.of(folder));
        } else {
            try (FileSystem jar = FileSystems.newFileSystem(folder, Map.of())) {
                list(jar.getPath("/menu"));
            }
        }
    }
}
