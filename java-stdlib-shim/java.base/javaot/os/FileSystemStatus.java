package javaot.os;

/** What {@code statvfs} says about the file system that holds a path. */
public final class FileSystemStatus {
    private static final int SIZE = 112;

    /** 0, or the negated error number; then all else is 0. */
    public final int result;
    public final long blockSize;
    public final long blocks;
    public final long freeBlocks;
    public final long usableBlocks;
    public final long longestName;

    public FileSystemStatus(long path) {
        try (NativeMemory status = NativeMemory.zeroed(SIZE)) {
            result = Posix.statvfs(path, status.address);
            blockSize = status.getLong(8);
            blocks = status.getLong(16);
            freeBlocks = status.getLong(24);
            usableBlocks = status.getLong(32);
            longestName = status.getLong(80);
        }
    }

    public static FileSystemStatus of(String path) {
        try (NativeMemory name = NativeMemory.of(path)) {
            return new FileSystemStatus(name.address);
        }
    }
}
