package java.util;

import javaot.library.SystemTimeZone;
import javaot.patch.Implement;
import javaot.patch.Patches;

/** The natives that find the default time zone. */
@Patches("java.util.TimeZone")
final class TimeZonePatch {
    @Implement
    private static String getSystemTimeZoneID(String javaHome) {
        return SystemTimeZone.id();
    }

    @Implement
    private static String getSystemGMTOffsetID() {
        return SystemTimeZone.offsetId();
    }
}
