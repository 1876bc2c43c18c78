package java.lang;

import java.util.Map;
import java.util.Properties;
import javaot.boot.Options;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Setter;
import javaot.patch.Shadow;
import jdk.internal.util.StaticProperty;
import jdk.internal.util.SystemProps;

/** Makes the system properties on first use, so that a program that reads none pays nothing for them. */
@Patches("java.lang.System")
public final class SystemPropertiesPatch {
    private static final String MADE_ON_FIRST_USE = "The running process makes it on first use.";

    @Shadow public static ModuleLayer bootLayer;
    @Shadow @SetAtRunTime(why = MADE_ON_FIRST_USE) private static Properties props;
    @Shadow @SetAtRunTime(why = MADE_ON_FIRST_USE) private static String lineSeparator;

    private SystemPropertiesPatch() {}

    @Shadow
    public static native void setJavaLangAccess();

    @Shadow
    private static native Properties createProperties(Map<String, String> initial);

    /**
     * {@code StaticProperty} must copy the properties before the program can change them. Its initialiser comes back
     * here to get them, and so its lock is also the one under which they are made.
     */
    @Getter(value = "props", why = MADE_ON_FIRST_USE)
    public static Properties properties() {
        StaticProperty.javaHome();
        if (props == null) {
            Map<String, String> initial = SystemProps.initProperties();
            VersionProps.init(initial);
            jdk.internal.misc.SavedPropertiesPatch.savedProps = initial;
            props = createProperties(initial);
        }
        return props;
    }

    @Setter("props")
    private static void replaceProperties(Properties replacement) {
        properties();
        props = replacement;
    }

    @Getter(value = "lineSeparator", why = MADE_ON_FIRST_USE)
    private static String separator() {
        if (lineSeparator == null) {
            lineSeparator = Options.property("line.separator", "\n");
        }
        return lineSeparator;
    }
}
