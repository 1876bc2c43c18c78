package jdk.internal.jimage;

import java.nio.ByteBuffer;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.internal.jimage.NativeImageBuffer")
final class NativeImageBufferPatch {
    private NativeImageBufferPatch() {}

    @Replace(why = "It only loads the JDK's native library.", name = "<clinit>")
    private static void initialize() {}

    /** No VM has the image mapped already, so the reader maps it itself. */
    @Implement
    static ByteBuffer getNativeMap(String imagePath) {
        return null;
    }
}
