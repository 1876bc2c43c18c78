package javaot.os;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.access.JavaIOFileDescriptorAccess;
import jdk.internal.access.SharedSecrets;

/** What streams, channels and sockets all ask of a file descriptor. */
public final class Descriptors {
    private static final JavaIOFileDescriptorAccess ACCESS = SharedSecrets.getJavaIOFileDescriptorAccess();
    private static final long FIONREAD = 0x541b;
    private static final long BLKGETSIZE64 = 0x80081272L;

    private Descriptors() {}

    /** The number, which is -1 once the descriptor is closed. */
    public static int of(FileDescriptor descriptor) {
        return ACCESS.get(descriptor);
    }

    public static void set(FileDescriptor descriptor, int fd) {
        ACCESS.set(descriptor, fd);
    }

    /** Returns a descriptor or a negated error number. A new file gets all the access that the umask allows. */
    public static int open(String path, int flags) {
        try (NativeMemory name = NativeMemory.of(path)) {
            return Posix.openat(Posix.AT_FDCWD, name.address, flags, 0666);
        }
    }

    /** Returns 0 or a negated error number. */
    public static int close(int fd) {
        int result = fd == -1 ? 0 : Posix.close(fd);
        return result == -Errno.EINTR ? 0 : result;
    }

    /** Returns the end to read and the end to write. */
    public static int[] pipe(int flags) throws IOException {
        try (NativeMemory ends = NativeMemory.ofInts(0, 0)) {
            Errno.check(Posix.pipe2(ends.address, flags));
            return new int[] {ends.getInt(0), ends.getInt(Integer.BYTES)};
        }
    }

    /** Returns 0 or a negated error number. */
    public static int setBlocking(int fd, boolean blocking) {
        int flags = Posix.fcntl(fd, Posix.F_GETFL, 0);
        int wanted = blocking ? flags & ~Posix.O_NONBLOCK : flags | Posix.O_NONBLOCK;
        return flags < 0 ? flags : Posix.fcntl(fd, Posix.F_SETFL, wanted);
    }

    /** The bytes that wait in a pipe, socket or terminal, or a negated error number. */
    public static int waiting(int fd) {
        try (NativeMemory count = NativeMemory.ofInts(0)) {
            int result = Posix.ioctl(fd, FIONREAD, count.address);
            return result < 0 ? result : count.getInt(0);
        }
    }

    /** The bytes that can be read without blocking. */
    public static int available(int fd) throws IOException {
        FileStatus status = FileStatus.of(fd);
        int waiting = status.isStream() ? waiting(fd) : -1;
        if (waiting >= 0) {
            return waiting;
        }
        long position = position(fd);
        long end = status.size;
        // Only seeking finds the end of a device, or of a file in /proc.
        if (!status.isRegularFile() || end < position) {
            end = Errno.check(Posix.lseek(fd, 0, Posix.SEEK_END));
            Errno.check(Posix.lseek(fd, position, Posix.SEEK_SET));
        }
        return (int) Math.max(0, Math.min(end - position, Integer.MAX_VALUE));
    }

    public static long position(int fd) throws IOException {
        return Errno.check(Posix.lseek(fd, 0, Posix.SEEK_CUR));
    }

    public static long size(int fd) throws IOException {
        FileStatus status = FileStatus.of(fd).orThrow();
        if (!status.isBlockDevice()) {
            return status.size;
        }
        try (NativeMemory size = NativeMemory.ofLongs(0)) {
            Errno.check(Posix.ioctl(fd, BLKGETSIZE64, size.address));
            return size.getLong(0);
        }
    }
}
