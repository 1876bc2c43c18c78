package java.io;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.Posix;
import javaot.os.StreamIo;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.io.RandomAccessFile")
final class RandomAccessFilePatch {
    // The bits of the mode that RandomAccessFile makes from "rw", "rws" and "rwd".
    private static final int WRITABLE = 2;
    private static final int SYNC_ALL = 4;
    private static final int SYNC_DATA = 8;

    @Shadow private FileDescriptor fd;

    @Implement
    private void open0(String name, int mode) throws FileNotFoundException {
        int sync = (mode & SYNC_ALL) != 0 ? Posix.O_SYNC : (mode & SYNC_DATA) != 0 ? Posix.O_DSYNC : 0;
        StreamIo.open(fd, name, (mode & WRITABLE) != 0 ? Posix.O_RDWR | Posix.O_CREAT | sync : Posix.O_RDONLY);
    }

    @Implement
    private int read0() throws IOException {
        return StreamIo.read(fd);
    }

    @Implement
    private int readBytes0(byte[] bytes, int offset, int length) throws IOException {
        return StreamIo.read(fd, bytes, offset, length);
    }

    @Implement
    private void write0(int value) throws IOException {
        StreamIo.write(fd, value);
    }

    @Implement
    private void writeBytes0(byte[] bytes, int offset, int length) throws IOException {
        StreamIo.write(fd, bytes, offset, length);
    }

    @Implement
    public long getFilePointer() throws IOException {
        return Descriptors.position(StreamIo.numberOf(fd));
    }

    @Implement
    private void seek0(long position) throws IOException {
        Errno.check(Posix.lseek(StreamIo.numberOf(fd), position, Posix.SEEK_SET));
    }

    @Implement
    private long length0() throws IOException {
        return Descriptors.size(StreamIo.numberOf(fd));
    }

    @Implement
    private void setLength0(long length) throws IOException {
        int number = StreamIo.numberOf(fd);
        Errno.check(Posix.ftruncate(number, length));
        if (Descriptors.position(number) > length) {
            seek0(length);
        }
    }
}
