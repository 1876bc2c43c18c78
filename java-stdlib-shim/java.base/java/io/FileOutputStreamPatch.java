package java.io;

import javaot.os.Posix;
import javaot.os.StreamIo;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.io.FileOutputStream")
final class FileOutputStreamPatch {
    @Shadow private FileDescriptor fd;

    @Implement
    private void open0(String name, boolean append) throws FileNotFoundException {
        StreamIo.open(fd, name, Posix.O_WRONLY | Posix.O_CREAT | (append ? Posix.O_APPEND : Posix.O_TRUNC));
    }

    @Implement
    private void write(int value, boolean append) throws IOException {
        StreamIo.write(fd, value);
    }

    @Implement
    private void writeBytes(byte[] bytes, int offset, int length, boolean append) throws IOException {
        StreamIo.write(fd, bytes, offset, length);
    }
}
