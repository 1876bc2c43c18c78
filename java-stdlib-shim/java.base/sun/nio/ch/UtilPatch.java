package sun.nio.ch;

import java.io.FileDescriptor;
import java.nio.MappedBuffers;
import java.nio.MappedByteBuffer;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("sun.nio.ch.Util")
final class UtilPatch {
    private static final String WHY = "Every file channel can map, and should not need reflection for it.";

    @Replace(why = WHY)
    static MappedByteBuffer newMappedByteBuffer(int size, long at, FileDescriptor fd, Runnable unmap, boolean sync) {
        return MappedBuffers.of(true, size, at, fd, unmap, sync);
    }

    @Replace(why = WHY)
    static MappedByteBuffer newMappedByteBufferR(int size, long at, FileDescriptor fd, Runnable unmap, boolean sync) {
        return MappedBuffers.of(false, size, at, fd, unmap, sync);
    }
}
