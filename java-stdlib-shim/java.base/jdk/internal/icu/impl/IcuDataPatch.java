package jdk.internal.icu.impl;

import java.nio.ByteBuffer;
import javaot.library.EmbeddedFiles;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Every change of case can need Unicode's tables, so reading them must bring in little. */
@Patches("jdk.internal.icu.impl.ICUBinary")
final class IcuDataPatch {
    @Replace(why = "A stream would keep the methods of every other stream, and the class path's resources.")
    public static ByteBuffer getRequiredData(String absolutePath) {
        return ByteBuffer.wrap(EmbeddedFiles.read("modules/java.base" + absolutePath));
    }
}
