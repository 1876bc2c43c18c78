package java.lang.reflect;

import java.util.Arrays;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Reset;
import javaot.patch.Shadow;
import javaot.reflect.ClassData;
import javaot.reflect.FieldData;
import javaot.reflect.MethodData;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.reflect.ConstantPoolPatch;
import jdk.internal.reflect.FieldAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Makes the objects that stand for a class's members. The JDK compares their names by identity, so they are interned. */
public final class DeclaredMembers {
    private DeclaredMembers() {}

    public static Field[] fields(Class<?> holder, boolean publicOnly) {
        FieldData[] all = FieldData.all(holder);
        Field[] fields = new Field[all.length];
        int count = 0;
        for (FieldData data : all) {
            if (!publicOnly || Modifier.isPublic(data.modifiers)) {
                FieldData.Variable field = data.variable;
                fields[count++] = new Field(holder, field.name.intern(), field.type(), data.modifiers, data.isFixed,
                        data.slot, field.signature, field.annotations);
            }
        }
        return Arrays.copyOf(fields, count);
    }

    public static Method[] methods(Class<?> holder, boolean publicOnly) {
        MethodData[] all = MethodData.all(holder);
        Method[] methods = new Method[all.length];
        int count = 0;
        for (MethodData data : all) {
            if (!data.isConstructor() && (!publicOnly || data.isPublic())) {
                methods[count++] = method(data);
            }
        }
        return Arrays.copyOf(methods, count);
    }

    private static Method method(MethodData data) {
        return new Method(data.holder, data.name.intern(), data.parameterTypes(), data.returnType(), data.exceptionTypes(),
                data.modifiers, data.slot, data.signature, data.annotations, data.parameterAnnotations,
                data.annotationDefault);
    }

    public static Constructor<?>[] constructors(Class<?> holder, boolean publicOnly) {
        MethodData[] all = MethodData.all(holder);
        Constructor<?>[] constructors = new Constructor<?>[all.length];
        int count = 0;
        for (MethodData data : all) {
            if (data.isConstructor() && (!publicOnly || data.isPublic())) {
                constructors[count++] = new Constructor<>(holder, data.parameterTypes(), data.exceptionTypes(),
                        data.modifiers, data.slot, data.signature, data.annotations, data.parameterAnnotations);
            }
        }
        return Arrays.copyOf(constructors, count);
    }

    public static RecordComponent[] recordComponents(Class<?> record) {
        ClassData data = ClassData.recordComponents(record);
        RecordComponent[] components = new RecordComponent[data.number()];
        for (int i = 0; i < components.length; i++) {
            FieldData.Variable variable = new FieldData.Variable(data);
            MethodData accessor = MethodData.declared(record, variable.name, "()" + variable.descriptor);
            RecordComponentPatch component = new RecordComponentPatch();
            component.clazz = record;
            component.name = variable.name.intern();
            component.type = variable.type();
            component.accessor = accessor == null ? null : method(accessor);
            component.signature = variable.signature;
            component.annotations = variable.annotations;
            component.typeAnnotations = variable.typeAnnotations;
            components[i] = (RecordComponent) (Object) component;
        }
        return components;
    }

    /** The index of a method or constructor among those of its class. */
    public static int slot(Executable executable) {
        return executable instanceof Method method
                ? ((MethodPatch) (Object) method).slot
                : ((Constructor<?>) executable).getSlot();
    }

    public static int slot(Field field) {
        return ((FieldPatch) (Object) field).slot;
    }

    @Patches("java.lang.reflect.RecordComponent")
    static final class RecordComponentPatch {
        @Shadow Class<?> clazz;
        @Shadow String name;
        @Shadow Class<?> type;
        @Shadow Method accessor;
        @Shadow String signature;
        @Shadow byte[] annotations;
        @Shadow byte[] typeAnnotations;

        @Shadow
        RecordComponentPatch() {}
    }

    @Patches("java.lang.reflect.Method")
    static final class MethodPatch {
        @Shadow int slot;

        @Shadow @Reset(why = "Making it initialises the class.")
        MethodAccessor methodAccessor;
    }

    @Patches("java.lang.reflect.Field")
    static final class FieldPatch {
        @Shadow int slot;

        @Shadow @Reset(why = "Making it initialises the class.")
        FieldAccessor fieldAccessor;

        @Shadow @Reset(why = "Making it initialises the class.")
        FieldAccessor overrideFieldAccessor;

        @Implement
        private byte[] getTypeAnnotationBytes0() {
            return FieldData.of((Field) (Object) this).variable.typeAnnotations;
        }
    }

    @Patches("java.lang.reflect.Executable")
    static final class ExecutablePatch {
        private MethodData data() {
            Executable self = (Executable) (Object) this;
            return MethodData.at(self.getDeclaringClass(), slot(self));
        }

        @Implement
        byte[] getTypeAnnotationBytes0() {
            return data().typeAnnotations;
        }

        /** Decodes the attribute of JVMS 4.7.24. */
        @Implement
        private Parameter[] getParameters0() {
            MethodData data = data();
            byte[] bytes = data.parameters;
            if (bytes == null) {
                return null;
            }
            ConstantPool pool = ConstantPoolPatch.of(data.holder);
            Parameter[] parameters = new Parameter[bytes[0] & 0xFF];
            for (int i = 0, at = 1; i < parameters.length; i++, at += 4) {
                int name = (bytes[at] & 0xFF) << 8 | bytes[at + 1] & 0xFF;
                int modifiers = (bytes[at + 2] & 0xFF) << 8 | bytes[at + 3] & 0xFF;
                parameters[i] = new Parameter(name == 0 ? null : pool.getUTF8At(name), modifiers, (Executable) (Object) this, i);
            }
            return parameters;
        }
    }
}
