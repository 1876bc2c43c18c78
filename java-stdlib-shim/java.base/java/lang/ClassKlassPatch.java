package java.lang;

import java.lang.reflect.Modifier;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import javaot.runtime.ClassInitialization;
import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import javaot.runtime.Vm;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;

/** Ties a mirror to its Klass, and answers the questions that the Klass alone can. */
@Patches("java.lang.Class")
public final class ClassKlassPatch {
    private static final int MOST_DIMENSIONS = 255;
    private static final int ACCESS = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE;

    public int klass;
    public volatile byte initState;

    /** The thread that is initialising the class, or what made that fail. */
    @SetAtRunTime(why = "The build initialises a class wholly or not at all.")
    public Object initDetail;

    @SetAtRunTime(why = "The runtime makes this Klass when the image lacks it.")
    private volatile int madeArrayKlass;

    @Shadow private String name;
    @Shadow private Module module;
    @Shadow private ClassLoader classLoader;
    @Shadow private Class<?> componentType;
    @Shadow private char modifiers;

    private ClassKlassPatch() {}

    @Implement
    boolean isInstance(Object object) {
        return object != null && isSupertypeOf(Intrinsics.klassOf(object));
    }

    @Implement
    boolean isAssignableFrom(Class<?> other) {
        return isSupertypeOf(Klasses.of(other));
    }

    private boolean isSupertypeOf(int other) {
        return other == klass || Klasses.isSubtype(other, klass);
    }

    @Implement
    Class<?> getSuperclass() {
        return Klasses.mirror(Klasses.superclass(klass));
    }

    @Implement
    Class<?>[] getInterfaces0() {
        int list = Klasses.interfaces(klass);
        Class<?>[] interfaces = new Class<?>[Vm.listLength(list)];
        for (int i = 0; i < interfaces.length; i++) {
            interfaces[i] = Klasses.mirror(Vm.listItem(list, i));
        }
        return interfaces;
    }

    @Implement
    boolean isHidden() {
        return Klasses.isHidden(klass);
    }

    @Implement
    String initClassName() {
        Class<?> component = componentType;
        String text;
        if (component == null) {
            text = Vm.textAt(Klasses.name(klass));
        } else if (component.isArray()) {
            text = "[" + component.getName();
        } else if (component.isPrimitive()) {
            char initial = (char) (component.getName().charAt(0) - 'a' + 'A');
            text = "[" + (component == long.class ? 'J' : component == boolean.class ? 'Z' : initial);
        } else {
            text = "[L" + component.getName() + ";";
        }
        return name = text.intern();
    }

    /** The Klass of arrays of this type. */
    @Hidden
    public int arrayKlass() {
        int array = Klasses.arrayInImage(klass);
        if (array == 0) {
            array = madeArrayKlass;
        }
        return array != 0 ? array : makeArrayKlass();
    }

    @Hidden
    @DontInline
    private int makeArrayKlass() {
        Class<?> self = (Class<?>) (Object) this;
        int dimensions = 1;
        for (Class<?> type = componentType; type != null; type = type.getComponentType()) {
            dimensions++;
        }
        if (self == void.class || dimensions > MOST_DIMENSIONS) {
            throw new IllegalArgumentException();
        }
        synchronized (Klasses.class) {
            if (madeArrayKlass == 0) {
                int array = Klasses.makeArray(klass);
                if (array == 0) {
                    throw new OutOfMemoryError("Metaspace");
                }
                ClassKlassPatch mirror = (ClassKlassPatch) (Object) Klasses.mirror(array);
                mirror.componentType = self;
                mirror.module = self.getModule();
                mirror.classLoader = self.getClassLoader0();
                mirror.modifiers = (char) (modifiers & ACCESS | Modifier.ABSTRACT | Modifier.FINAL);
                mirror.initState = ClassInitialization.INITIALIZED;
                madeArrayKlass = array;
            }
            return madeArrayKlass;
        }
    }
}
