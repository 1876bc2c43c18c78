package java.io;

import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.io.File")
final class FilePathPatch {
    @Shadow String path;
}
