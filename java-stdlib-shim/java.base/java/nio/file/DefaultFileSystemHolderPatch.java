package java.nio.file;

import javaot.patch.Patches;
import javaot.patch.Replace;
import sun.nio.fs.DefaultFileSystemProvider;

@Patches("java.nio.file.FileSystems$DefaultFileSystemHolder")
final class DefaultFileSystemHolderPatch {
    @Replace(why = "A provider with a computed name would keep the whole class path in any program with a Path.")
    private static FileSystem defaultFileSystem() {
        String property = "java.nio.file.spi.DefaultFileSystemProvider";
        if (System.getProperty(property) != null) {
            throw new UnsupportedOperationException("A javaot executable cannot honour the property " + property);
        }
        return DefaultFileSystemProvider.theFileSystem();
    }
}
