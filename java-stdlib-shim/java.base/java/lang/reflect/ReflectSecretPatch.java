package java.lang.reflect;

import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.access.JavaLangReflectAccess;

@Patches("jdk.internal.access.SharedSecrets")
final class ReflectSecretPatch {
    private ReflectSecretPatch() {}

    @Replace(why = "The JDK counts on the VM to have initialised AccessibleObject first. The object has no state.")
    static JavaLangReflectAccess getJavaLangReflectAccess() {
        return new ReflectAccess();
    }
}
