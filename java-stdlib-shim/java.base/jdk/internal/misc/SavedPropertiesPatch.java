package jdk.internal.misc;

import java.util.Map;
import javaot.boot.Options;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;

/** The settings that {@code VM} takes from the initial system properties. */
@Patches("jdk.internal.misc.VM")
public final class SavedPropertiesPatch {
    private static final String FROM_THE_PROCESS = "It comes from the options of the running process.";

    @Shadow @SetAtRunTime(why = FROM_THE_PROCESS) public static Map<String, String> savedProps;

    private SavedPropertiesPatch() {}

    @Getter(value = "savedProps", why = FROM_THE_PROCESS)
    private static Map<String, String> saved() {
        SystemPropertiesPatch.properties();
        return savedProps;
    }

    @Getter(value = "directMemory", why = FROM_THE_PROCESS)
    private static long directMemoryLimit() {
        long limit = Long.parseLong(Options.property("sun.nio.MaxDirectMemorySize", "-1"));
        return limit >= 0 ? limit : Runtime.getRuntime().maxMemory();
    }
}
