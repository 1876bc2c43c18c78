package sun.nio.fs;

import static javaot.os.Posix.AT_FDCWD;
import static javaot.os.Posix.AT_SYMLINK_NOFOLLOW;
import static sun.nio.fs.UnixCalls.check;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.FileStatus;
import javaot.os.FileSystemStatus;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.os.Users;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.fs.UnixNativeDispatcher")
final class UnixNativeDispatcherPatch {
    /** The {@code openat} family, extended attributes and birth times. */
    private static final int CAPABILITIES = 1 << 1 | 1 << 3 | 1 << 16;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    @Implement
    private static int init() {
        return CAPABILITIES;
    }

    @Implement
    private static boolean fchmodatNoFollowSupported0() {
        return false;
    }

    @Implement
    static byte[] strerror(int errno) {
        return Util.toBytes(Errno.message(errno));
    }

    @Implement
    static byte[] getcwd() throws UnixException {
        try (NativeMemory path = new NativeMemory(Posix.PATH_MAX)) {
            return NativeMemory.stringAt(check(Posix.getcwd(path.address, Posix.PATH_MAX)));
        }
    }

    @Implement
    static int dup(int fd) throws UnixException {
        return check(Posix.dup(fd));
    }

    @Implement
    private static int open0(long path, int flags, int mode) throws UnixException {
        return openat0(AT_FDCWD, path, flags, mode);
    }

    @Implement
    private static int openat0(int directory, long path, int flags, int mode) throws UnixException {
        return check(Posix.openat(directory, path, UnixFlags.forTarget(flags), mode));
    }

    @Implement
    private static void close0(int fd) throws UnixException {
        check(Descriptors.close(fd));
    }

    @Implement
    private static int read0(int fd, long buffer, int length) throws UnixException {
        int count;
        do {
            count = Posix.read(fd, buffer, length);
        } while (count == -Errno.EINTR);
        return check(count);
    }

    @Implement
    private static int write0(int fd, long buffer, int length) throws UnixException {
        int count;
        do {
            count = Posix.write(fd, buffer, length);
        } while (count == -Errno.EINTR);
        return check(count);
    }

    @Implement
    private static void link0(long existing, long path) throws UnixException {
        check(Posix.link(existing, path));
    }

    @Implement
    private static void symlink0(long target, long path) throws UnixException {
        check(Posix.symlink(target, path));
    }

    @Implement
    private static void unlink0(long path) throws UnixException {
        unlinkat0(AT_FDCWD, path, 0);
    }

    @Implement
    private static void rmdir0(long path) throws UnixException {
        unlinkat0(AT_FDCWD, path, Posix.AT_REMOVEDIR);
    }

    @Implement
    private static void unlinkat0(int directory, long path, int flags) throws UnixException {
        check(Posix.unlinkat(directory, path, flags));
    }

    @Implement
    private static void mknod0(long path, int mode, long device) throws UnixException {
        check(Posix.mknod(path, mode, device));
    }

    @Implement
    private static void mkdir0(long path, int mode) throws UnixException {
        check(Posix.mkdir(path, mode));
    }

    @Implement
    private static void rename0(long from, long to) throws UnixException {
        renameat0(AT_FDCWD, from, AT_FDCWD, to);
    }

    @Implement
    private static void renameat0(int fromDirectory, long from, int toDirectory, long to) throws UnixException {
        check(Posix.renameat(fromDirectory, from, toDirectory, to));
    }

    @Implement
    private static byte[] readlink0(long path) throws UnixException {
        try (NativeMemory target = new NativeMemory(Posix.PATH_MAX)) {
            return NativeMemory.bytesAt(target.address, check(Posix.readlink(path, target.address, Posix.PATH_MAX)));
        }
    }

    @Implement
    private static byte[] realpath0(long path) throws UnixException {
        try (NativeMemory resolved = new NativeMemory(Posix.PATH_MAX)) {
            return NativeMemory.stringAt(check(Posix.realpath(path, resolved.address)));
        }
    }

    @Implement
    private static int access0(long path, int mode) {
        return -Posix.access(path, mode);
    }

    @Implement
    private static int stat0(long path, UnixFileAttributesPatch attributes) {
        return -attributes.fillFrom(new FileStatus(AT_FDCWD, path, 0));
    }

    @Implement
    private static void lstat0(long path, UnixFileAttributesPatch attributes) throws UnixException {
        fstatat0(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, attributes);
    }

    @Implement
    private static void fstat0(int fd, UnixFileAttributesPatch attributes) throws UnixException {
        check(attributes.fillFrom(FileStatus.of(fd)));
    }

    @Implement
    private static void fstatat0(int directory, long path, int flags, UnixFileAttributesPatch attributes)
            throws UnixException {
        check(attributes.fillFrom(new FileStatus(directory, path, flags)));
    }

    @Implement
    private static void statvfs0(long path, UnixFileStoreAttributesPatch attributes) throws UnixException {
        check(attributes.fillFrom(new FileSystemStatus(path)));
    }

    @Implement
    private static void chown0(long path, int user, int group) throws UnixException {
        check(Posix.fchownat(AT_FDCWD, path, user, group, 0));
    }

    @Implement
    private static void lchown0(long path, int user, int group) throws UnixException {
        check(Posix.fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW));
    }

    @Implement
    static void fchown0(int fd, int user, int group) throws UnixException {
        try (NativeMemory empty = NativeMemory.of("")) {
            check(Posix.fchownat(fd, empty.address, user, group, Posix.AT_EMPTY_PATH));
        }
    }

    @Implement
    private static void chmod0(long path, int mode) throws UnixException {
        fchmodat0(AT_FDCWD, path, mode, 0);
    }

    @Implement
    private static void fchmod0(int fd, int mode) throws UnixException {
        check(Posix.fchmod(fd, mode));
    }

    @Implement
    private static void fchmodat0(int directory, long path, int mode, int flags) throws UnixException {
        check(Posix.fchmodat(directory, path, mode, flags));
    }

    @Implement
    private static void futimens0(int fd, long accessed, long modified) throws UnixException {
        try (NativeMemory times = timespecs(accessed, modified)) {
            check(Posix.futimens(fd, times.address));
        }
    }

    @Implement
    private static void utimensat0(int directory, long path, long accessed, long modified, int flags)
            throws UnixException {
        try (NativeMemory times = timespecs(accessed, modified)) {
            check(Posix.utimensat(directory, path, times.address, flags));
        }
    }

    /** As in the JDK, a time before 1970 that has a fraction comes out invalid, and the caller falls back to 0. */
    private static NativeMemory timespecs(long first, long second) {
        return NativeMemory.ofLongs(
                first / NANOS_PER_SECOND, first % NANOS_PER_SECOND,
                second / NANOS_PER_SECOND, second % NANOS_PER_SECOND);
    }

    @Implement
    private static long opendir0(long path) throws UnixException {
        return check(Posix.opendir(path));
    }

    @Implement
    static long fdopendir(int fd) throws UnixException {
        return check(Posix.fdopendir(fd));
    }

    @Implement
    static byte[] readdir0(long directory) throws UnixException {
        long name = check(Posix.readdir(directory));
        return name == 0 ? null : NativeMemory.stringAt(name);
    }

    @Implement
    static void closedir(long directory) throws UnixException {
        check(Posix.closedir(directory));
    }

    @Implement
    static byte[] getpwuid(int id) throws UnixException {
        return nameOf(Users.user(id));
    }

    @Implement
    static byte[] getgrgid(int id) throws UnixException {
        return nameOf(Users.group(id));
    }

    @Implement
    private static int getpwnam0(long name) throws UnixException {
        return idOf(Users.userNamed(name));
    }

    @Implement
    private static int getgrnam0(long name) throws UnixException {
        return idOf(Users.groupNamed(name));
    }

    private static byte[] nameOf(Users entry) throws UnixException {
        check(entry.result);
        return entry.name;
    }

    private static int idOf(Users entry) throws UnixException {
        if (entry.result == -Errno.ENOENT) {
            return -1;
        }
        check(entry.result);
        return entry.id;
    }

    @Implement
    private static int fgetxattr0(int fd, long name, long value, int size) throws UnixException {
        return check(Posix.fgetxattr(fd, name, value, size));
    }

    @Implement
    private static void fsetxattr0(int fd, long name, long value, int size) throws UnixException {
        check(Posix.fsetxattr(fd, name, value, size, 0));
    }

    @Implement
    private static void fremovexattr0(int fd, long name) throws UnixException {
        check(Posix.fremovexattr(fd, name));
    }

    @Implement
    static int flistxattr(int fd, long list, int size) throws UnixException {
        return check(Posix.flistxattr(fd, list, size));
    }
}
