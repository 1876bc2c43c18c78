package java.io;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Getter;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

@Patches("java.io.FileDescriptor")
final class FileDescriptorPatch {
    private static final int STDERR = 2;

    @Shadow private int fd;
    @Shadow private long handle;
    @Shadow private boolean append;

    /** A standard stream that has not yet been asked whether it appends. */
    private boolean appendUnknown;

    @Replace(why = "The standard streams are made at build time, before anyone knows how they will be opened.")
    private FileDescriptorPatch(int fd) {
        this.fd = fd;
        handle = -1;
        appendUnknown = true;
    }

    @Getter(value = "append", why = "A standard stream learns it from the running process.")
    private boolean appends() {
        if (appendUnknown) {
            int flags = Posix.fcntl(fd, Posix.F_GETFL, 0);
            append = flags >= 0 && (flags & Posix.O_APPEND) != 0;
            appendUnknown = false;
        }
        return append;
    }

    @Implement
    private void sync0() throws SyncFailedException {
        if (Posix.fsync(fd) < 0) {
            throw new SyncFailedException("sync failed");
        }
    }

    @Implement
    private void close0() throws IOException {
        int closing = fd;
        fd = -1;
        if (closing < 0 || closing > STDERR) {
            Errno.check(Descriptors.close(closing));
            return;
        }
        // A standard stream keeps its number, or the next file to be opened would take its place.
        try (NativeMemory name = NativeMemory.of(new byte[] {'/', 'd', 'e', 'v', '/', 'n', 'u', 'l', 'l'})) {
            int nothing = Errno.check(Posix.openat(Posix.AT_FDCWD, name.address, Posix.O_WRONLY, 0));
            if (nothing != closing) {
                Posix.dup2(nothing, closing);
                Posix.close(nothing);
            }
        }
    }
}
