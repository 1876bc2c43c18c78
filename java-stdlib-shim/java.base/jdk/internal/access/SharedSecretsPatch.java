package jdk.internal.access;

import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

@Patches("jdk.internal.access.SharedSecrets")
final class SharedSecretsPatch {
    private SharedSecretsPatch() {}

    @Replace(why = "The JDK's own classes need no access check, and a look-up object would keep method handles.")
    @ForceInline
    private static void ensureClassInitialized(Class<?> type) {
        Unsafe.getUnsafe().ensureClassInitialized(type);
    }
}
