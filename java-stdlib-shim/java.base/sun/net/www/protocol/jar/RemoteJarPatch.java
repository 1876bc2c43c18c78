package sun.net.www.protocol.jar;

import java.net.URL;
import java.util.jar.JarFile;
import javaot.library.Gates;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import sun.net.www.protocol.jar.URLJarFile.URLJarFileCloseController;

/** The URL of a resource leads here, and must not bring in temporary files with their random names. */
@Patches("sun.net.www.protocol.jar.URLJarFile")
final class RemoteJarPatch {
    @Original("retrieve")
    private static native JarFile download(URL url, URLJarFileCloseController controller);

    @Replace(why = "The jars in the executable are local.")
    private static JarFile retrieve(URL url, URLJarFileCloseController controller) {
        if (Gates.foreignJars instanceof Gates.ForeignJars) {
            return download(url, controller);
        }
        throw new InternalError("the compiler found no URL that could lead to " + url);
    }
}
