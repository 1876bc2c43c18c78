package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.IOUtil")
final class IOUtilPatch {
    private static final int DRAIN_SIZE = 16;

    @Implement
    static int iovMax() {
        return 1024;
    }

    @Implement
    static long writevMax() {
        return Integer.MAX_VALUE;
    }

    @Implement
    static int fdLimit() {
        return Posix.descriptorLimit();
    }

    @Implement
    public static int fdVal(FileDescriptor fd) {
        return Descriptors.of(fd);
    }

    @Implement
    static void setfdVal(FileDescriptor fd, int value) {
        Descriptors.set(fd, value);
    }

    @Implement
    public static void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
        Errno.check(Descriptors.setBlocking(Descriptors.of(fd), blocking));
    }

    @Implement
    static long makePipe(boolean blocking) throws IOException {
        int[] ends = Descriptors.pipe(blocking ? 0 : Posix.O_NONBLOCK);
        return (long) ends[0] << 32 | ends[1];
    }

    @Implement
    static int write1(int fd, byte value) throws IOException {
        try (NativeMemory buffer = NativeMemory.ofInts(value)) {
            return ChannelCalls.status(Posix.write(fd, buffer.address, 1));
        }
    }

    @Implement
    static boolean drain(int fd) throws IOException {
        boolean any = false;
        try (NativeMemory buffer = new NativeMemory(DRAIN_SIZE)) {
            int count;
            do {
                count = ChannelCalls.status(Posix.read(fd, buffer.address, DRAIN_SIZE));
                any |= count > 0;
            } while (count == DRAIN_SIZE || count == IOStatus.INTERRUPTED);
        }
        return any;
    }

    @Implement
    static int drain1(int fd) throws IOException {
        try (NativeMemory buffer = new NativeMemory(1)) {
            return IOStatus.normalize(ChannelCalls.status(Posix.read(fd, buffer.address, 1)));
        }
    }
}
