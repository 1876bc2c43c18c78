package jdk.internal.misc;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("jdk.internal.misc.PreviewFeatures")
final class PreviewFeaturesPatch {
    private PreviewFeaturesPatch() {}

    @Implement
    private static boolean isPreviewEnabled() {
        return false;
    }
}
