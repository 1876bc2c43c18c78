import static support.Report.attempt;
import static support.Report.show;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.time.Instant;
import java.util.TreeMap;
import java.util.stream.Stream;

public class PathsAndAttributes {
    public static void main(String[] args) throws IOException {
        Path file = Files.createDirectories(Path.of("a/b")).resolve("é.txt");
        Files.writeString(file, "text\n".repeat(500_000));
        Path link = Files.createSymbolicLink(Path.of("link"), file);
        Files.createLink(Path.of("hard"), file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(file, FileTime.from(Instant.ofEpochSecond(1_000_000_000, 123_456_789)));
        Files.setOwner(file, Files.getOwner(Path.of(".")));
        String wanted = "unix:size,mode,nlink,uid,gid,owner,group,dev,lastModifiedTime,isRegularFile";
        show("attributes", () -> new TreeMap<>(Files.readAttributes(link, wanted)));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.toRealPath() + " " + Files.isSymbolicLink(link));
        show("same", () -> Files.isSameFile(link, Path.of("hard")));
        show("device", () -> Files.getAttribute(Path.of("/dev/null"), "unix:rdev"));

        Path copy = Files.copy(link, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        show("copy", () -> Files.mismatch(file, copy) + " " + Files.getLastModifiedTime(copy));
        show("sizeless", () -> Files.readString(Files.copy(Path.of("/proc/version"), Path.of("version"))));
        show("move", () -> Files.move(copy, Path.of("a/moved"), StandardCopyOption.ATOMIC_MOVE));
        try (Stream<Path> all = Files.walk(Path.of(""))) {
            show("walk", all.sorted()::toList);
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(Path.of("a"))) {
            attempt("delete at", () -> ((SecureDirectoryStream<Path>) entries).deleteFile(Path.of("moved")));
        }

        attempt("not empty", () -> Files.delete(Path.of("a")));
        show("missing", () -> Files.size(Path.of("missing")));
        show("exists", () -> Files.createFile(file));
        show("not a folder", () -> Files.list(file));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("read a folder", () -> Files.readAllBytes(Path.of("a")));
        UserPrincipalLookupService users = FileSystems.getDefault().getUserPrincipalLookupService();
        show("users", () -> users.lookupPrincipalByName("root") + " " + users.lookupPrincipalByGroupName("root"));
        show("no such user", () -> users.lookupPrincipalByName("no such user"));
        FileStore store = Files.getFileStore(file);
        show("store", () -> store + " " + store.type() + " " + store.getBlockSize() + " " + store.getTotalSpace());
        show("set extended", () -> Files.setAttribute(file, "user:colour", new byte[] {7}));
        show("get extended", () -> Files.readAttributes(file, "user:*").values().toArray());
    }
}
