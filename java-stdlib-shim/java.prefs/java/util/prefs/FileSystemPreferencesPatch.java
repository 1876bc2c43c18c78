package java.util.prefs;

import javaot.os.Descriptors;
import javaot.os.FileStatus;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("java.util.prefs.FileSystemPreferences")
final class FileSystemPreferencesPatch {
    @Replace(why = "The natives are part of the executable.")
    private static void loadPrefsLib() {}

    /** Returns the descriptor that holds the lock, or 0, and an error number. */
    @Implement
    private static int[] lockFile0(String path, int mode, boolean shared) {
        boolean isNew = !shared && FileStatus.of(path).result != 0;
        int fd = Descriptors.open(path, shared ? Posix.O_RDONLY : Posix.O_WRONLY | Posix.O_CREAT);
        if (fd >= 0 && isNew) {
            Posix.fchmod(fd, mode);
        }
        int result = fd < 0 ? fd : Posix.lock(fd, shared ? Posix.F_RDLCK : Posix.F_WRLCK, 0, 0, false);
        if (result < 0 && fd >= 0) {
            Posix.close(fd);
        }
        return new int[] {result < 0 ? 0 : fd, -result};
    }

    @Implement
    private static int unlockFile0(int fd) {
        return -Descriptors.close(fd);
    }

    @Implement
    private static int chmod(String path, int mode) {
        try (NativeMemory name = NativeMemory.of(path)) {
            return -Posix.fchmodat(Posix.AT_FDCWD, name.address, mode, 0);
        }
    }
}
