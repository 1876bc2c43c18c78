package javaot.os;

import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import jdk.internal.access.SharedSecrets;

/** Opening, reading and writing for the file streams and {@code RandomAccessFile}. Hello world uses it. */
public final class StreamIo {
    /** Bounds the memory that the copy of a large array takes. */
    private static final int LARGEST_WRITE = 1 << 20;

    private StreamIo() {}

    public static void open(FileDescriptor descriptor, String path, int flags) throws FileNotFoundException {
        int fd = Descriptors.open(path, flags);
        if (fd >= 0 && FileStatus.of(fd).isDirectory()) {
            Posix.close(fd);
            fd = -Errno.EISDIR;
        }
        if (fd < 0) {
            throw new FileNotFoundException(path + " (" + Errno.message(-fd) + ")");
        }
        Descriptors.set(descriptor, fd);
        SharedSecrets.getJavaIOFileDescriptorAccess().setAppend(descriptor, (flags & Posix.O_APPEND) != 0);
    }

    /** The number of a descriptor that must still be open. */
    public static int numberOf(FileDescriptor descriptor) throws IOException {
        int fd = Descriptors.of(descriptor);
        if (fd == -1) {
            throw new IOException("Stream Closed");
        }
        return fd;
    }

    public static int read(FileDescriptor descriptor) throws IOException {
        byte[] one = new byte[1];
        return read(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public static int read(FileDescriptor descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkBounds(bytes, offset, length);
        if (length == 0) {
            return 0;
        }
        try (NativeMemory buffer = new NativeMemory(length)) {
            int count;
            do {
                count = Posix.read(numberOf(descriptor), buffer.address, length);
            } while (count == -Errno.EINTR);
            buffer.get(bytes, offset, Errno.check(count));
            return count == 0 ? -1 : count;
        }
    }

    public static void write(FileDescriptor descriptor, int value) throws IOException {
        write(descriptor, new byte[] {(byte) value}, 0, 1);
    }

    public static void write(FileDescriptor descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkBounds(bytes, offset, length);
        try (NativeMemory buffer = new NativeMemory(Math.min(length, LARGEST_WRITE))) {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, LARGEST_WRITE);
                buffer.put(0, bytes, offset + done, count);
                int written = Posix.write(numberOf(descriptor), buffer.address, count);
                done += written == -Errno.EINTR ? 0 : Errno.check(written);
            }
        }
    }

    private static void checkBounds(byte[] bytes, int offset, int length) {
        if (bytes == null) {
            throw new NullPointerException();
        }
        if (offset < 0 || length < 0 || length > bytes.length - offset) {
            throw new IndexOutOfBoundsException();
        }
    }
}
