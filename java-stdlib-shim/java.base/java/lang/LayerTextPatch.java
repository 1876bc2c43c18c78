package java.lang;

import java.util.StringJoiner;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Any access check puts the boot layer into the image, and any {@code toString} call then comes here. */
@Patches("java.lang.ModuleLayer")
final class LayerTextPatch {
    @Override
    @Replace(why = "The original uses a stream.")
    public String toString() {
        StringJoiner names = new StringJoiner(", ");
        for (Module module : ((ModuleLayer) (Object) this).modules()) {
            names.add(module.getName());
        }
        return names.toString();
    }
}
