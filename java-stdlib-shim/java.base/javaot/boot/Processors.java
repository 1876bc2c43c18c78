package javaot.boot;

import javaot.patch.SetAtRunTime;

/** The number of processors, for JDK classes that would otherwise have to initialise at run time just to ask. */
public final class Processors {
    @SetAtRunTime(why = "It belongs to the machine that runs the program.")
    private static int count;

    private Processors() {}

    /** Only for tuning: the build, which has one thread, sees one processor. */
    public static int count() {
        if (BuildTime.isNow()) {
            return 1;
        }
        if (count == 0) {
            count = Runtime.getRuntime().availableProcessors();
        }
        return count;
    }
}
