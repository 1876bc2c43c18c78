package java.lang;

import java.security.ProtectionDomain;
import javaot.boot.Options;
import javaot.patch.Getter;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.reflect.MadeClass;

/** What follows from where a class was found. */
@Patches("java.lang.Class")
final class ClassOriginPatch {
    private ClassOriginPatch() {}

    @Implement
    private static boolean desiredAssertionStatus0(Class<?> type) {
        return Options.assertions() && type.getClassLoader() != null && !type.getModule().isNamed();
    }

    @Getter(value = "protectionDomain", why = "It names the executable, which only the running process can find.")
    private ProtectionDomain domain() {
        Class<?> self = (Class<?>) (Object) this;
        boolean hasSource = self.getClassLoader() != null && !self.isArray() && MadeClass.of(self) == null;
        return hasSource ? javaot.boot.Domains.of(self.getModule()) : null;
    }
}
