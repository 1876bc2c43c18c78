package java.io;

import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.io.FileCleanable")
final class FileCleanablePatch {
    @Implement
    private static void cleanupClose0(int fd, long handle) throws IOException {
        Errno.check(Descriptors.close(fd));
    }
}
