package java.io;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.io.ObjectStreamClass")
final class ObjectStreamClassPatch {
    private ObjectStreamClassPatch() {}

    @Implement
    private static void initNative() {}

    @Implement
    private static boolean hasStaticInitializer(Class<?> type) {
        return ((ClassReflectionPatch) (Object) type).hasStaticInitializer();
    }
}
