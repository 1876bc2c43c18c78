// options: -Dcolour=green -Dempty -Dcolour=blue=ish -Duser.country=CH
import java.io.File;
import java.nio.charset.Charset;
import java.util.Properties;

public class SystemProperties {
    public static void main(String[] args) {
        String directory = new File("").getAbsolutePath();
        for (String key : new String[] {
            "colour", "empty", "absent", "file.encoding", "native.encoding", "sun.jnu.encoding", "stdout.encoding",
            "file.separator", "path.separator", "line.separator", "os.name", "os.arch", "os.version", "user.name",
            "user.home", "user.language", "user.country", "java.io.tmpdir", "java.version", "java.class.version",
            "java.specification.version", "java.vm.specification.version", "java.vm.version", "sun.arch.data.model",
        }) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(directory.equals(System.getProperty("user.dir")) + " " + Charset.defaultCharset());

        System.setProperties(new Properties());
        System.out.println(System.getProperty("colour") + " " + directory.equals(new File("").getAbsolutePath()));
        System.setProperties(null);
        System.out.println(System.getProperty("colour"));
    }
}
