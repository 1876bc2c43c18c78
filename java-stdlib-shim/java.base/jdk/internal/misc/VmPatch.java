package jdk.internal.misc;

import javaot.os.NativeText;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Frames;
import javaot.runtime.Vm;

@Patches("jdk.internal.misc.VM")
final class VmPatch {
    private VmPatch() {}

    /** HotSpot only binds natives here. */
    @Implement
    private static void initialize() {}

    @Implement
    static String[] getRuntimeArguments() {
        int count = 0;
        while (Vm.option(count) != null) {
            count++;
        }
        String[] options = new String[count];
        for (int i = 0; i < count; i++) {
            options[i] = NativeText.decode(Vm.option(i));
        }
        return options;
    }

    @Implement
    private static ClassLoader latestUserDefinedLoader0() {
        for (Frames frames = new Frames(Frames.capture(Integer.MAX_VALUE)); frames.advance(); ) {
            ClassLoader loader = frames.holder().getClassLoader();
            if (loader != null && loader != ClassLoader.getPlatformClassLoader()) {
                return loader;
            }
        }
        return null;
    }
}
