package sun.nio.fs;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("sun.nio.fs.UnixFileSystem")
final class UnixFileSystemPatch {
    @Implement
    static void bufferedCopy0(int target, int source, long buffer, int size, long cancelFlag) throws UnixException {
        for (int count; (count = UnixNativeDispatcher.read(source, buffer, size)) > 0; ) {
            UnixCalls.checkCancelled(cancelFlag);
            for (int done = 0; done < count; ) {
                done += UnixNativeDispatcher.write(target, buffer + done, count - done);
            }
        }
    }
}
