package java.lang;

import javaot.patch.Patches;
import javaot.patch.Shadow;
import javaot.reflect.MadeClass;
import javaot.runtime.ClassInitialization;
import javaot.runtime.Klasses;

/** The mirrors of classes that are made at run time. */
@Patches("java.lang.Class")
@SuppressWarnings("exports")
public final class MadeClassPatch {
    /** Null for a class of the image, and for an array. */
    public MadeClass made;

    @Shadow private String name;
    @Shadow private Module module;
    @Shadow private ClassLoader classLoader;
    @Shadow private char modifiers;

    private MadeClassPatch() {}

    /** Fills in the blank mirror of a new Klass, which is 0 if there was no room for it. */
    public static Class<?> complete(int klass, MadeClass description, String name, Module module, int modifiers) {
        if (klass == 0) {
            throw new OutOfMemoryError("Metaspace");
        }
        Class<?> type = Klasses.mirror(klass);
        MadeClassPatch mirror = (MadeClassPatch) (Object) type;
        mirror.made = description;
        mirror.name = name.intern();
        mirror.module = module;
        mirror.classLoader = module.getClassLoader();
        mirror.modifiers = (char) modifiers;
        ((ClassKlassPatch) (Object) type).initState = ClassInitialization.INITIALIZED;
        return type;
    }
}
