package com.sun.management.internal;

import java.util.List;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.management.jfr.internal.FlightRecorderMXBeanProvider")
final class FlightRecorderPatch {
    private FlightRecorderPatch() {}

    @Replace(why = "Executables have no flight recorder.")
    List<?> getPlatformComponentList() {
        return List.of();
    }
}
