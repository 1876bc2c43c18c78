import static support.Report.show;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;

public class FileObjects {
    public static void main(String[] args) throws IOException {
        File folder = new File("a/b");
        File file = new File(folder, "naïve €.txt");
        show("no folder", file::createNewFile);
        show("mkdirs", () -> folder.mkdirs() + " " + folder.mkdir());
        show("create", () -> file.createNewFile() + " " + file.createNewFile());
        show("kinds", () -> file.isFile() + " " + file.isDirectory() + " " + folder.isDirectory());
        show("list", () -> new String[][] {folder.list(), file.list()});
        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
        File missing = new File("missing");
        show("missing", () -> missing.lastModified() + " " + missing.length() + " " + missing.delete());
        show("execute", () -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
        show("read only", () -> file.setReadOnly() + " " + new TreeSet<>(Files.getPosixFilePermissions(file.toPath())));
        show("absolute", file::getAbsolutePath);

        Files.createSymbolicLink(Path.of("link"), Path.of("a/b"));
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        for (String path : new String[] {"", "link/..", "link/no/./such/../file", "/../no/such/..", "loop/x"}) {
            show("canonical " + path, new File(path)::getCanonicalPath);
        }
        show("space", () -> file.getTotalSpace() >= file.getUsableSpace() && file.getTotalSpace() > 0);
        show("delete full", folder::delete);
        show("rename", () -> file.renameTo(new File("moved")) + " " + file.exists() + " " + folder.delete());
        show("temporary", () -> File.createTempFile("pre", ".tmp", new File("a")).length());
    }
}
