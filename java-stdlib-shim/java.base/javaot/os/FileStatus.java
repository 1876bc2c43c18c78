package javaot.os;

import java.io.IOException;

/** What {@code statx} says about a file. Its structure is the same on every CPU, which that of {@code stat} is not. */
public final class FileStatus {
    private static final int SIZE = 256;
    private static final int STATX_BASIC_STATS = 0x7ff;
    private static final int STATX_BTIME = 0x800;
    private static final int S_IFMT = 0170000;
    private static final int S_IFIFO = 0010000;
    private static final int S_IFCHR = 0020000;
    private static final int S_IFDIR = 0040000;
    private static final int S_IFBLK = 0060000;
    private static final int S_IFREG = 0100000;
    private static final int S_IFLNK = 0120000;
    private static final int S_IFSOCK = 0140000;

    /** 0, or the negated error number; then all else is 0. */
    public final int result;
    public int mode;
    public int links;
    public int user;
    public int group;
    public long inode;
    public long size;
    public long device;
    public long specialDevice;
    public long accessSeconds;
    public int accessNanos;
    public long modifySeconds;
    public int modifyNanos;
    public long changeSeconds;
    public int changeNanos;
    public boolean hasBirthTime;
    public long birthSeconds;
    public int birthNanos;

    public FileStatus(int directory, long path, int flags) {
        try (NativeMemory status = new NativeMemory(SIZE)) {
            result = Posix.statx(directory, path, flags, STATX_BASIC_STATS | STATX_BTIME, status.address);
            if (result == 0) {
                read(status);
            }
        }
    }

    /** Follows links. */
    public static FileStatus of(String path) {
        try (NativeMemory name = NativeMemory.of(path)) {
            return new FileStatus(Posix.AT_FDCWD, name.address, 0);
        }
    }

    public static FileStatus of(int fd) {
        try (NativeMemory empty = NativeMemory.ofInts(0)) {
            return new FileStatus(fd, empty.address, Posix.AT_EMPTY_PATH);
        }
    }

    public FileStatus orThrow() throws IOException {
        Errno.check(result);
        return this;
    }

    public boolean isRegularFile() {
        return (mode & S_IFMT) == S_IFREG;
    }

    public boolean isDirectory() {
        return (mode & S_IFMT) == S_IFDIR;
    }

    public boolean isLink() {
        return (mode & S_IFMT) == S_IFLNK;
    }

    public boolean isBlockDevice() {
        return (mode & S_IFMT) == S_IFBLK;
    }

    /** Whether the bytes only flow past, as in a pipe, a socket or a terminal. */
    public boolean isStream() {
        int type = mode & S_IFMT;
        return type == S_IFIFO || type == S_IFSOCK || type == S_IFCHR;
    }

    private void read(NativeMemory status) {
        hasBirthTime = (status.getInt(0) & STATX_BTIME) != 0;
        links = status.getInt(16);
        user = status.getInt(20);
        group = status.getInt(24);
        mode = status.getUnsignedShort(28);
        inode = status.getLong(32);
        size = status.getLong(40);
        accessSeconds = status.getLong(64);
        accessNanos = status.getInt(72);
        birthSeconds = status.getLong(80);
        birthNanos = status.getInt(88);
        changeSeconds = status.getLong(96);
        changeNanos = status.getInt(104);
        modifySeconds = status.getLong(112);
        modifyNanos = status.getInt(120);
        specialDevice = makedev(status.getInt(128), status.getInt(132));
        device = makedev(status.getInt(136), status.getInt(140));
    }

    private static native long makedev(int major, int minor);
}
