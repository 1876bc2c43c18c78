package sun.nio.ch;

import static sun.nio.ch.ChannelCalls.readStatus;
import static sun.nio.ch.ChannelCalls.status;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.FileStatus;
import javaot.os.FileSystemStatus;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import jdk.internal.misc.Unsafe;
import sun.nio.fs.UnixFlags;

@Patches("sun.nio.ch.UnixFileDispatcherImpl")
final class UnixFileDispatcherImplPatch {
    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static final int MAP_SHARED = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int MAP_SHARED_VALIDATE = 3;
    private static final int MAP_SYNC = 0x80000;

    // The modes that FileChannelImpl passes to map0.
    private static final int READ_ONLY = 0;
    private static final int COPY_ON_WRITE = 2;

    @Implement
    static int read0(FileDescriptor fd, long address, int length) throws IOException {
        return readStatus(Posix.read(Descriptors.of(fd), address, length));
    }

    @Implement
    static int pread0(FileDescriptor fd, long address, int length, long position) throws IOException {
        return readStatus(Posix.pread(Descriptors.of(fd), address, length, position));
    }

    @Implement
    static long readv0(FileDescriptor fd, long vectors, int count) throws IOException {
        return readStatus(Posix.readv(Descriptors.of(fd), vectors, count));
    }

    @Implement
    static int write0(FileDescriptor fd, long address, int length) throws IOException {
        return status(Posix.write(Descriptors.of(fd), address, length));
    }

    @Implement
    static int pwrite0(FileDescriptor fd, long address, int length, long position) throws IOException {
        return status(Posix.pwrite(Descriptors.of(fd), address, length, position));
    }

    @Implement
    static long writev0(FileDescriptor fd, long vectors, int count) throws IOException {
        return status(Posix.writev(Descriptors.of(fd), vectors, count));
    }

    @Implement
    static int force0(FileDescriptor fd, boolean metadata) throws IOException {
        return status(metadata ? Posix.fsync(Descriptors.of(fd)) : Posix.fdatasync(Descriptors.of(fd)));
    }

    /** A negative offset asks for the position. */
    @Implement
    static long seek0(FileDescriptor fd, long offset) throws IOException {
        int number = Descriptors.of(fd);
        return offset < 0 ? Descriptors.position(number) : status(Posix.lseek(number, offset, Posix.SEEK_SET));
    }

    @Implement
    static int truncate0(FileDescriptor fd, long size) throws IOException {
        return status(Posix.ftruncate(Descriptors.of(fd), size));
    }

    @Implement
    static long size0(FileDescriptor fd) throws IOException {
        return Descriptors.size(Descriptors.of(fd));
    }

    @Implement
    static int available0(FileDescriptor fd) throws IOException {
        return Descriptors.available(Descriptors.of(fd));
    }

    @Implement
    static boolean isOther0(FileDescriptor fd) throws IOException {
        FileStatus file = FileStatus.of(Descriptors.of(fd)).orThrow();
        return !file.isRegularFile() && !file.isDirectory() && !file.isLink();
    }

    @Implement
    static int lock0(FileDescriptor fd, boolean blocking, long start, long size, boolean shared) throws IOException {
        int result = setLock(fd, shared ? Posix.F_RDLCK : Posix.F_WRLCK, start, size, blocking);
        if (!blocking && (result == -Errno.EAGAIN || result == -Errno.EACCES)) {
            return FileDispatcher.NO_LOCK;
        }
        return status(result) == IOStatus.INTERRUPTED ? FileDispatcher.INTERRUPTED : FileDispatcher.LOCKED;
    }

    @Implement
    static void release0(FileDescriptor fd, long start, long size) throws IOException {
        Errno.check(setLock(fd, Posix.F_UNLCK, start, size, false));
    }

    private static int setLock(FileDescriptor fd, int type, long start, long size, boolean wait) {
        return Posix.lock(Descriptors.of(fd), type, start, size == Long.MAX_VALUE ? 0 : size, wait);
    }

    @Implement
    static void closeIntFD(int fd) throws IOException {
        Errno.check(Descriptors.close(fd));
    }

    @Implement
    static long allocationGranularity0() {
        return Unsafe.getUnsafe().pageSize();
    }

    @Implement
    static long map0(FileDescriptor fd, int mode, long position, long length, boolean sync) throws IOException {
        int protection = mode == READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE;
        int flags = mode == COPY_ON_WRITE ? MAP_PRIVATE : sync ? MAP_SHARED_VALIDATE | MAP_SYNC : MAP_SHARED;
        long address = Posix.mmap(0, length, protection, flags, Descriptors.of(fd), position);
        if (address == -Errno.ENOMEM) {
            // The channel answers this by collecting unused mappings and trying again.
            throw new OutOfMemoryError("Map failed");
        }
        return Errno.check(address);
    }

    @Implement
    static int unmap0(long address, long length) throws IOException {
        return Errno.check(Posix.munmap(address, length));
    }

    /** Returns the size of the blocks that direct transfers must keep to. */
    @Implement
    static int setDirect0(FileDescriptor fd) throws IOException {
        int number = Descriptors.of(fd);
        int flags = Errno.check(Posix.fcntl(number, Posix.F_GETFL, 0));
        Errno.check(Posix.fcntl(number, Posix.F_SETFL, flags | UnixFlags.direct()));
        FileSystemStatus status = FileSystemStatus.of("/proc/self/fd/" + number);
        Errno.check(status.result);
        return (int) status.blockSize;
    }
}
