package java.nio;

import java.io.FileDescriptor;

/** Opens the constructors of mapped buffers to {@code sun.nio.ch}. */
public final class MappedBuffers {
    private MappedBuffers() {}

    public static MappedByteBuffer of(
            boolean writable, int size, long address, FileDescriptor fd, Runnable unmapper, boolean sync) {
        return writable
                ? new DirectByteBuffer(size, address, fd, unmapper, sync, null)
                : new DirectByteBufferR(size, address, fd, unmapper, sync, null);
    }
}
