package java.lang;

import java.util.List;
import javaot.os.FileStatus;
import javaot.os.NativeMemory;
import javaot.os.NativeText;
import javaot.os.Posix;
import javaot.os.ProcessStatus;
import javaot.os.Users;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.lang.ProcessHandleImpl$Info")
final class ProcessInfoPatch {
    @Shadow String command;
    @Shadow String commandLine;
    @Shadow String[] arguments;
    @Shadow long startTime;
    @Shadow long totalTime;
    @Shadow String user;

    @Implement
    private void info0(long pid) {
        ProcessStatus status = ProcessStatus.of(pid);
        if (status == null) {
            return;
        }
        startTime = status.startMillis;
        totalTime = status.cpuNanos;
        String folder = "/proc/" + pid;
        FileStatus owner = FileStatus.of(folder);
        byte[] name = owner.result == 0 ? Users.user(owner.user).name : null;
        user = name == null ? null : NativeText.decode(name);

        List<String> words = ProcessStatus.split(ProcessStatus.readText(folder + "/cmdline"), '\0');
        try (NativeMemory link = NativeMemory.of(folder + "/exe");
                NativeMemory target = new NativeMemory(Posix.PATH_MAX)) {
            int length = Posix.readlink(link.address, target.address, Posix.PATH_MAX);
            if (length > 0) {
                command = NativeText.decode(NativeMemory.bytesAt(target.address, length));
            }
        }
        if (!words.isEmpty()) {
            String invokedAs = words.removeFirst();
            command = command == null ? invokedAs : command;
            arguments = words.isEmpty() ? null : words.toArray(new String[0]);
        }
        commandLine = command;
    }
}
