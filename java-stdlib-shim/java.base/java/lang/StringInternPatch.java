package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.InternedStrings;

@Patches("java.lang.String")
final class StringInternPatch {
    private StringInternPatch() {}

    @Implement
    String intern() {
        return InternedStrings.intern((String) (Object) this);
    }
}
