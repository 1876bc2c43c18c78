package javaot.boot;

import java.util.Properties;

/**
 * What the JDK's initialisers get for {@code System.getProperties()} at build time. The compiler answers these methods
 * for the properties that only tune the JDK, and leaves an initialiser that does anything else to run time.
 */
@SuppressWarnings("serial")
final class TuningProperties extends Properties {
    private TuningProperties() {}

    @Override
    public native String getProperty(String key);

    @Override
    public native String getProperty(String key, String fallback);

    @Override
    public native Object remove(Object key);
}
