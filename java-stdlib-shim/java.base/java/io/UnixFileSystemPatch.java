package java.io;

import javaot.os.Descriptors;
import javaot.os.Directories;
import javaot.os.Errno;
import javaot.os.FileStatus;
import javaot.os.FileSystemStatus;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Getter;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.util.StaticProperty;

@Patches("java.io.UnixFileSystem")
final class UnixFileSystemPatch {
    private static final int NAME_MAX = 255;
    private static final long UTIME_OMIT = (1 << 30) - 2;

    @Shadow private char slash;
    @Shadow private char colon;

    @Replace(why = "Without the properties, File and the constants made from it can initialise at build time.")
    UnixFileSystemPatch() {
        slash = '/';
        colon = ':';
    }

    @Getter(value = "userDir", why = "The working directory belongs to the running process.")
    private String workingDirectory() {
        return StaticProperty.userDir();
    }

    @Implement
    private String canonicalize0(String path) throws IOException {
        return Directories.canonicalize(path);
    }

    @Implement
    private int getBooleanAttributes0(File file) {
        FileStatus status = FileStatus.of(pathOf(file));
        return (status.result == 0 ? FileSystem.BA_EXISTS : 0)
                | (status.isRegularFile() ? FileSystem.BA_REGULAR : 0)
                | (status.isDirectory() ? FileSystem.BA_DIRECTORY : 0);
    }

    /** The values of {@code access}, here and below, are those of one digit of a Unix mode. */
    @Implement
    private boolean checkAccess0(File file, int access) {
        try (NativeMemory path = NativeMemory.of(pathOf(file))) {
            return Posix.access(path.address, access) == 0;
        }
    }

    @Implement
    private boolean setPermission0(File file, int access, boolean enable, boolean ownerOnly) {
        int bits = access * (ownerOnly ? 0100 : 0111);
        try (NativeMemory path = NativeMemory.of(pathOf(file))) {
            FileStatus status = new FileStatus(Posix.AT_FDCWD, path.address, 0);
            int mode = enable ? status.mode | bits : status.mode & ~bits;
            return status.result == 0 && Posix.fchmodat(Posix.AT_FDCWD, path.address, mode, 0) == 0;
        }
    }

    @Implement
    private boolean setReadOnly0(File file) {
        return setPermission0(file, FileSystem.ACCESS_WRITE, false, false);
    }

    @Implement
    private long getLastModifiedTime0(File file) {
        FileStatus status = FileStatus.of(pathOf(file));
        return status.modifySeconds * 1000 + status.modifyNanos / 1_000_000;
    }

    @Implement
    private boolean setLastModifiedTime0(File file, long millis) {
        try (NativeMemory path = NativeMemory.of(pathOf(file));
                NativeMemory times = NativeMemory.ofLongs(0, UTIME_OMIT, millis / 1000, millis % 1000 * 1_000_000)) {
            return Posix.utimensat(Posix.AT_FDCWD, path.address, times.address, 0) == 0;
        }
    }

    @Implement
    private long getLength0(File file) {
        return FileStatus.of(pathOf(file)).size;
    }

    @Implement
    private boolean createFileExclusively0(String path) throws IOException {
        int fd = path.equals("/") ? -Errno.EEXIST : Descriptors.open(path, Posix.O_RDWR | Posix.O_CREAT | Posix.O_EXCL);
        if (fd == -Errno.EEXIST) {
            return false;
        }
        Errno.check(Descriptors.close(Errno.check(fd)));
        return true;
    }

    @Implement
    private boolean delete0(File file) {
        try (NativeMemory path = NativeMemory.of(pathOf(file))) {
            return Posix.remove(path.address) == 0;
        }
    }

    @Implement
    private String[] list0(File file) {
        return Directories.list(pathOf(file));
    }

    @Implement
    private boolean createDirectory0(File file) {
        try (NativeMemory path = NativeMemory.of(pathOf(file))) {
            return Posix.mkdir(path.address, 0777) == 0;
        }
    }

    @Implement
    private boolean rename0(File from, File to) {
        try (NativeMemory source = NativeMemory.of(pathOf(from)); NativeMemory target = NativeMemory.of(pathOf(to))) {
            return Posix.renameat(Posix.AT_FDCWD, source.address, Posix.AT_FDCWD, target.address) == 0;
        }
    }

    @Implement
    private long getSpace0(File file, int kind) {
        FileSystemStatus status = FileSystemStatus.of(pathOf(file));
        return status.blockSize * switch (kind) {
            case FileSystem.SPACE_TOTAL -> status.blocks;
            case FileSystem.SPACE_FREE -> status.freeBlocks;
            default -> status.usableBlocks;
        };
    }

    @Implement
    private long getNameMax0(String path) {
        long longest = path == null ? 0 : FileSystemStatus.of(path).longestName;
        return longest > 0 ? longest : NAME_MAX;
    }

    /** The field, since a subclass may override {@code getPath}. */
    private static String pathOf(File file) {
        return ((FilePathPatch) (Object) file).path;
    }
}
