package javaot.boot;

import javaot.os.NativeText;
import javaot.runtime.Vm;
import jdk.internal.vm.annotation.Stable;

/** What the build and {@code JAVA_TOOL_OPTIONS} say, for code that should not pay for all the system properties. */
public final class Options {
    /** Keys and values, from the build's {@code -D} options. */
    @Stable static String[] defaults;

    @Stable static boolean assertions;

    private Options() {}

    /** Whether the application's classes were built with {@code -ea}. */
    public static boolean assertions() {
        return assertions;
    }

    /** The keys and values of all {@code -D} options. A later one overrides an earlier one. */
    public static String[] properties() {
        String[] all = defaults;
        byte[] bytes;
        for (int index = 0; (bytes = Vm.propertyOption(index)) != null; index++) {
            String option = NativeText.decode(bytes);
            int equals = option.indexOf('=');
            String[] more = new String[all.length + 2];
            System.arraycopy(all, 0, more, 0, all.length);
            more[all.length] = equals < 0 ? option : option.substring(0, equals);
            more[all.length + 1] = equals < 0 ? "" : option.substring(equals + 1);
            all = more;
        }
        return all;
    }

    /** The value that a {@code -D} option gives to a property, or else {@code fallback}. */
    public static String property(String key, String fallback) {
        String[] all = properties();
        for (int i = all.length - 2; i >= 0; i -= 2) {
            if (all[i].equals(key)) {
                return all[i + 1];
            }
        }
        return fallback;
    }
}
