package java.lang.module;

import java.util.Locale;
import java.util.Set;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Any access check puts descriptors into the image, and any {@code toString} call then comes here. */
@Patches("java.lang.module.ModuleDescriptor")
final class DescriptorTextPatch {
    @Replace(why = "The original uses a stream.")
    private static String toString(Set<?> modifiers, String what) {
        StringBuilder text = new StringBuilder();
        for (Object modifier : modifiers) {
            text.append(modifier.toString().toLowerCase(Locale.ROOT)).append(' ');
        }
        return text.append(what).toString();
    }
}
