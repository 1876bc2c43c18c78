package javaot.reflect;

import java.lang.reflect.DeclaredMembers;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import javaot.boot.BuildTime;

/** A declared field. None of the types that it names are resolved. */
public final class FieldData {
    /** Programs go through a class's fields one by one, and must not pay for all of them each time. */
    private static volatile FieldData[] latest;

    public final Class<?> holder;
    public final int slot;
    public final int modifiers;
    /** Whether even {@code setAccessible} does not make it writable. */
    public final boolean isFixed;
    private final boolean isOpen;
    private final int offset;
    public final Variable variable;

    /** What fields and record components have in common. */
    public static final class Variable {
        public final String name;
        public final String descriptor;
        public final String signature;
        public final byte[] annotations;
        public final byte[] typeAnnotations;

        public Variable(ClassData data) {
            name = data.text();
            descriptor = data.text();
            signature = data.text();
            annotations = data.bytes();
            typeAnnotations = data.bytes();
        }

        public Class<?> type() {
            return ClassTable.resolve(descriptor, 0, descriptor.length());
        }
    }

    private FieldData(Class<?> holder, ClassData data) {
        this.holder = holder;
        slot = data.number();
        modifiers = data.number();
        int traits = data.number();
        isFixed = (traits & 1) != 0;
        isOpen = (traits & 2) != 0;
        offset = data.word();
        variable = new Variable(data);
    }

    /** Nobody may write to the array. */
    public static FieldData[] all(Class<?> holder) {
        if (BuildTime.isNow()) {
            return decode(holder);
        }
        FieldData[] known = latest;
        return known != null && known.length > 0 && known[0].holder == holder ? known : (latest = decode(holder));
    }

    private static FieldData[] decode(Class<?> holder) {
        if (!ClassData.exists(holder)) {
            return new FieldData[0];
        }
        ClassData data = ClassData.fields(holder);
        FieldData[] fields = new FieldData[data.number()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = new FieldData(holder, data);
        }
        return fields;
    }

    /** The field that the class declares, or null. A null descriptor matches any. */
    public static FieldData declared(Class<?> holder, String name, String descriptor) {
        for (FieldData field : all(holder)) {
            Variable variable = field.variable;
            if (variable.name.equals(name) && (descriptor == null || descriptor.equals(variable.descriptor))) {
                return field;
            }
        }
        return null;
    }

    /** Looks in the supertypes too, as JVMS 5.4.3.2 does. */
    public static FieldData find(Class<?> type, String name, String descriptor) {
        FieldData found = declared(type, name, descriptor);
        for (Class<?> parent : type.getInterfaces()) {
            found = found != null ? found : find(parent, name, descriptor);
        }
        return found != null || type.getSuperclass() == null ? found : find(type.getSuperclass(), name, descriptor);
    }

    public static FieldData of(Field field) {
        int slot = DeclaredMembers.slot(field);
        FieldData[] all = all(field.getDeclaringClass());
        // Slots ascend, and lack only the fields that reflection hides.
        int index = Math.min(slot, all.length - 1);
        while (all[index].slot != slot) {
            index--;
        }
        return all[index];
    }

    public boolean isStatic() {
        return Modifier.isStatic(modifiers);
    }

    /** The offset for {@code Unsafe}, from an instance or from the mirror. */
    public long offset() {
        if (!isOpen) {
            open(holder, slot, variable.name);
        }
        return offset;
    }

    /** Only the build-time interpreter, which has its own version of this, can still open a field. */
    private static void open(Class<?> holder, int slot, String name) {
        throw new LeftOutError("Access to the field " + holder.getName() + "." + name, holder.getName());
    }
}
