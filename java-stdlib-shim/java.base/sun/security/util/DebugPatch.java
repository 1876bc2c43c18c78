package sun.security.util;

import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Whether the security libraries trace their work is chosen when building. */
@Patches("sun.security.util.Debug")
final class DebugPatch {
    @Original("getInstance")
    private static native Debug ifSelected(String option, String prefix);

    @Replace(why = "Tracing brings in stack walks and date formats.")
    public static Debug getInstance(String option, String prefix) {
        return DebugChoice.IS_ON ? ifSelected(option, prefix) : null;
    }
}
