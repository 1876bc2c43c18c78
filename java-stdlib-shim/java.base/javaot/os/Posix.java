package javaot.os;

/**
 * The C library's calls on files and descriptors, under their own names.
 *
 * <p>Paths and buffers are addresses outside the heap. A failure comes back as a negated {@link Errno}. A call that a
 * signal interrupts is restarted, unless it says otherwise. The constants are those that x86-64 and AArch64 share.
 */
public final class Posix {
    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0100;
    public static final int O_EXCL = 0200;
    public static final int O_TRUNC = 01000;
    public static final int O_APPEND = 02000;
    public static final int O_NONBLOCK = 04000;
    public static final int O_DSYNC = 010000;
    public static final int O_SYNC = 04010000;
    public static final int F_GETFL = 3;
    public static final int F_SETFL = 4;
    public static final int F_RDLCK = 0;
    public static final int F_WRLCK = 1;
    public static final int F_UNLCK = 2;
    public static final int SEEK_SET = 0;
    public static final int SEEK_CUR = 1;
    public static final int SEEK_END = 2;
    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;
    public static final int AT_REMOVEDIR = 0x200;
    public static final int AT_EMPTY_PATH = 0x1000;
    public static final int PATH_MAX = 4096;

    private Posix() {}

    public static native int openat(int directory, long path, int flags, int mode);
    /** Never restarted: the descriptor is gone even after {@code EINTR}. */
    public static native int close(int fd);
    public static native int dup(int fd);
    public static native int dup2(int from, int to);
    public static native int pipe2(long ends, int flags);
    public static native int fcntl(int fd, int command, long argument);
    public static native int ioctl(int fd, long request, long argument);
    public static native int isatty(int fd);

    // Not restarted, as a signal is how a channel wakes a thread that is blocked in one of them.
    public static native int read(int fd, long buffer, int length);
    public static native int write(int fd, long buffer, int length);
    public static native int pread(int fd, long buffer, int length, long position);
    public static native int pwrite(int fd, long buffer, int length, long position);
    public static native long readv(int fd, long vectors, int count);
    public static native long writev(int fd, long vectors, int count);
    public static native long sendfile(int to, int from, long positionAddress, long count);
    public static native long copyFileRange(int from, long fromOffset, int to, long toOffset, long count, int flags);
    /** Sets a record lock of a type such as {@code F_RDLCK}; a length of 0 reaches to the end. Not restarted. */
    public static native int lock(int fd, int type, long start, long length, boolean wait);

    public static native long lseek(int fd, long offset, int whence);
    public static native int ftruncate(int fd, long length);
    public static native int fsync(int fd);
    public static native int fdatasync(int fd);
    /** Returns the error number itself. */
    public static native int fadvise(int fd, long offset, long length, int advice);

    public static native long mmap(long address, long length, int protection, int flags, int fd, long offset);
    public static native int munmap(long address, long length);

    public static native int getrandom(long buffer, int length, int flags);
    public static native int msync(long address, long length, int flags);
    public static native int madvise(long address, long length, int advice);
    public static native int mincore(long address, long length, long residency);

    public static native int statx(int directory, long path, int flags, int mask, long status);
    public static native int statvfs(long path, long status);
    public static native int access(long path, int mode);
    public static native int fchmod(int fd, int mode);
    public static native int fchmodat(int directory, long path, int mode, int flags);
    public static native int fchownat(int directory, long path, int user, int group, int flags);
    public static native int futimens(int fd, long times);
    public static native int utimensat(int directory, long path, long times, int flags);
    public static native int fgetxattr(int fd, long name, long value, int size);
    public static native int fsetxattr(int fd, long name, long value, int size, int flags);
    public static native int fremovexattr(int fd, long name);
    public static native int flistxattr(int fd, long list, int size);

    public static native int mkdir(long path, int mode);
    public static native int mknod(long path, int mode, long device);
    public static native int link(long existing, long path);
    public static native int symlink(long target, long path);
    public static native int readlink(long path, long buffer, int size);
    public static native int renameat(int fromDirectory, long from, int toDirectory, long to);
    public static native int unlinkat(int directory, long path, int flags);
    public static native int remove(long path);
    /** Writes at most {@link #PATH_MAX} bytes to {@code resolved}. */
    public static native long realpath(long path, long resolved);
    public static native long getcwd(long buffer, int size);

    public static native long opendir(long path);
    public static native long fdopendir(int fd);
    /** Returns the address of the next name, or 0 after the last. */
    public static native long readdir(long directory);
    public static native int closedir(long directory);

    public static native long setmntent(long path, long mode);
    /** Returns 0 after the last entry. */
    public static native long getmntent(long table, long entry, long buffer, int size);
    public static native int endmntent(long table);

    public static native int inotifyInit();
    public static native int inotifyAddWatch(int fd, long path, int mask);
    public static native int inotifyRemoveWatch(int fd, int watch);

    /** Turns a terminal's echo on or off, and returns 1 if it was on. */
    public static native int setEcho(int fd, boolean on);
    public static native int pageSize();

    /** The most descriptors that this process may have open. */
    public static native int descriptorLimit();
}
