package java.io;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.FileStatus;
import javaot.os.Posix;
import javaot.os.StreamIo;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.io.FileInputStream")
final class FileInputStreamPatch {
    @Shadow private FileDescriptor fd;

    @Implement
    private void open0(String name) throws FileNotFoundException {
        StreamIo.open(fd, name, Posix.O_RDONLY);
    }

    @Implement
    private int read0() throws IOException {
        return StreamIo.read(fd);
    }

    @Implement
    private int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return StreamIo.read(fd, bytes, offset, length);
    }

    @Implement
    private long length0() throws IOException {
        return Descriptors.size(StreamIo.numberOf(fd));
    }

    @Implement
    private long position0() throws IOException {
        return Descriptors.position(StreamIo.numberOf(fd));
    }

    @Implement
    private long skip0(long count) throws IOException {
        long start = position0();
        return Errno.check(Posix.lseek(StreamIo.numberOf(fd), count, Posix.SEEK_CUR)) - start;
    }

    @Implement
    private int available0() throws IOException {
        return Descriptors.available(StreamIo.numberOf(fd));
    }

    @Implement
    private boolean isRegularFile0(FileDescriptor descriptor) {
        return FileStatus.of(Descriptors.of(descriptor)).isRegularFile();
    }
}
