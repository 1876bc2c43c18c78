package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import javaot.os.Descriptors;
import javaot.os.FileStatus;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.ch.FileKey")
final class FileKeyPatch {
    @Implement
    private static void init(FileDescriptor fd, long[] key) throws IOException {
        FileStatus status = FileStatus.of(Descriptors.of(fd)).orThrow();
        key[0] = status.device;
        key[1] = status.inode;
    }
}
