package java.lang;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import javaot.os.Descriptors;
import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.NativeText;
import javaot.os.Processes;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.access.JavaIOFileDescriptorAccess;
import jdk.internal.access.SharedSecrets;

@Patches("java.lang.ProcessImpl")
final class ProcessImplPatch {
    @Shadow private static JavaIOFileDescriptorAccess fdAccess;
    @Shadow static Charset JNU_CHARSET;
    @Shadow private static LaunchMechanismPatch launchMechanism;

    @Replace(name = "<clinit>", why = "There is no helper program, and a computed name would keep every charset.")
    private static void initialize() {
        fdAccess = SharedSecrets.getJavaIOFileDescriptorAccess();
        JNU_CHARSET = NativeText.charset();
        launchMechanism = LaunchMechanismPatch.POSIX_SPAWN;
    }

    /** In {@code fds}, -1 asks for a pipe. On return they are the parent's ends, and -1 where there is no pipe. */
    @Implement
    private int forkAndExec(
            int mechanism,
            byte[] helper,
            byte[] program,
            byte[] arguments,
            int argumentCount,
            byte[] environment,
            int variableCount,
            byte[] directory,
            int[] fds,
            boolean redirectErrorStream)
            throws IOException {
        byte[] command = Arrays.copyOf(program, program.length + arguments.length);
        System.arraycopy(arguments, 0, command, program.length, arguments.length);
        int[] child = fds.clone();
        Arrays.fill(fds, -1);
        int pid = -1;
        try (NativeMemory commandCopy = NativeMemory.of(command);
                NativeMemory environmentCopy = environment == null ? null : NativeMemory.of(environment);
                NativeMemory directoryCopy = directory == null ? null : NativeMemory.of(directory)) {
            for (int stream = 0; stream < child.length; stream++) {
                if (child[stream] == -1) {
                    int[] ends = Descriptors.pipe(0);
                    child[stream] = ends[stream == 0 ? 0 : 1];
                    fds[stream] = ends[stream == 0 ? 1 : 0];
                }
            }
            pid = Processes.spawn(
                    commandCopy.address, argumentCount + 1,
                    environment == null ? 0 : environmentCopy.address, variableCount,
                    directory == null ? 0 : directoryCopy.address,
                    child[0], child[1], child[redirectErrorStream ? 1 : 2]);
        } finally {
            for (int stream = 0; stream < child.length; stream++) {
                Descriptors.close(fds[stream] == -1 ? -1 : child[stream]);
                Descriptors.close(pid < 0 ? fds[stream] : -1);
            }
        }
        if (pid < 0) {
            throw new IOException("Exec failed, error: " + -pid + " (" + Errno.message(-pid) + ") ");
        }
        return pid;
    }
}
