package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.lang.NullPointerException")
final class NullPointerExceptionPatch {
    private NullPointerExceptionPatch() {}

    /** There is no bytecode to explain, so this is HotSpot with {@code -XX:-ShowCodeDetailsInExceptionMessages}. */
    @Implement
    private String getExtendedNPEMessage() {
        return null;
    }
}
