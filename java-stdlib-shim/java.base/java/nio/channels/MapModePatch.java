package java.nio.channels;

import javaot.patch.Patches;
import javaot.patch.Shadow;

@Patches("java.nio.channels.FileChannel$MapMode")
public final class MapModePatch {
    @Shadow
    public MapModePatch(String name) {}
}
