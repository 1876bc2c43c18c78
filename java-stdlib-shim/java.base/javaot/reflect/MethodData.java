package javaot.reflect;

import java.lang.reflect.Modifier;
import javaot.boot.BuildTime;

/** A declared method or constructor. None of the types that it names are resolved until they are asked for. */
public final class MethodData {
    /** Programs go through a class's methods one by one, and must not pay for all of them each time. */
    private static volatile MethodData[] latest;

    public final Class<?> holder;
    public final int slot;
    public final int modifiers;
    public final String name;
    public final String descriptor;
    public final String signature;
    private final String[] exceptions;
    public final byte[] annotations;
    public final byte[] parameterAnnotations;
    public final byte[] annotationDefault;
    public final byte[] typeAnnotations;
    /** The {@code MethodParameters} attribute. */
    public final byte[] parameters;

    private MethodData(Class<?> holder, ClassData data) {
        this.holder = holder;
        slot = data.number();
        modifiers = data.number();
        name = data.text();
        descriptor = data.text();
        signature = data.text();
        exceptions = data.names();
        int present = data.number();
        annotations = (present & 1) == 0 ? null : data.bytes();
        parameterAnnotations = (present & 2) == 0 ? null : data.bytes();
        annotationDefault = (present & 4) == 0 ? null : data.bytes();
        typeAnnotations = (present & 8) == 0 ? null : data.bytes();
        parameters = (present & 16) == 0 ? null : data.bytes();
    }

    /** A method of a {@link MadeClass}, which has no attributes but its exceptions. */
    public MethodData(Class<?> holder, int slot, int modifiers, String name, String descriptor, String[] exceptions) {
        this.holder = holder;
        this.slot = slot;
        this.modifiers = modifiers;
        this.name = name;
        this.descriptor = descriptor;
        this.exceptions = exceptions;
        signature = null;
        annotations = parameterAnnotations = annotationDefault = typeAnnotations = parameters = null;
    }

    /** Nobody may write to the array. */
    public static MethodData[] all(Class<?> holder) {
        if (BuildTime.isNow()) {
            return decode(holder);
        }
        MethodData[] known = latest;
        return known != null && known.length > 0 && known[0].holder == holder ? known : (latest = decode(holder));
    }

    private static MethodData[] decode(Class<?> holder) {
        if (!ClassData.exists(holder)) {
            return MadeClass.of(holder) == null ? new MethodData[0] : MadeClass.of(holder).methods();
        }
        ClassData data = ClassData.methods(holder);
        MethodData[] methods = new MethodData[data.number()];
        for (int i = 0; i < methods.length; i++) {
            methods[i] = new MethodData(holder, data);
        }
        return methods;
    }

    public static MethodData at(Class<?> holder, int slot) {
        for (MethodData method : all(holder)) {
            if (method.slot == slot) {
                return method;
            }
        }
        throw new InternalError("no method has slot " + slot + " in " + holder.getName());
    }

    /** The method that the class declares, or null. */
    public static MethodData declared(Class<?> holder, String name, String descriptor) {
        for (MethodData method : all(holder)) {
            if (method.name.equals(name) && method.descriptor.equals(descriptor)) {
                return method;
            }
        }
        return null;
    }

    /** Looks in the supertypes too, as JVMS 5.4.3.3 does. */
    public static MethodData find(Class<?> type, String name, String descriptor) {
        for (Class<?> owner = type; owner != null; owner = owner.isInterface() ? Object.class : owner.getSuperclass()) {
            MethodData found = declared(owner, name, descriptor);
            if (found != null && (owner == type || !found.isConstructor() && (!type.isInterface() || found.isPublic()))) {
                return found;
            }
        }
        return inInterfaces(type, name, descriptor, null);
    }

    /** The most specific method of the superinterfaces, or {@code best} if none is more so. */
    private static MethodData inInterfaces(Class<?> type, String name, String descriptor, MethodData best) {
        for (Class<?> parent : type.getInterfaces()) {
            MethodData found = declared(parent, name, descriptor);
            boolean isInherited = found != null && found.isPublic() && !Modifier.isStatic(found.modifiers);
            if (isInherited && (best == null || best.holder.isAssignableFrom(parent))) {
                best = found;
            }
            best = inInterfaces(parent, name, descriptor, best);
        }
        return type.getSuperclass() == null ? best : inInterfaces(type.getSuperclass(), name, descriptor, best);
    }

    public boolean isConstructor() {
        return name.equals("<init>");
    }

    public boolean isPublic() {
        return Modifier.isPublic(modifiers);
    }

    public Class<?>[] parameterTypes() {
        int count = 0;
        for (int at = 1; descriptor.charAt(at) != ')'; at = endOfType(descriptor, at)) {
            count++;
        }
        Class<?>[] types = new Class<?>[count];
        for (int i = 0, at = 1; i < count; i++, at = endOfType(descriptor, at)) {
            types[i] = ClassTable.resolve(descriptor, at, endOfType(descriptor, at));
        }
        return types;
    }

    /** The index after the type that starts here. */
    public static int endOfType(String descriptor, int start) {
        int at = start;
        while (descriptor.charAt(at) == '[') {
            at++;
        }
        return (descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at) + 1;
    }

    public Class<?> returnType() {
        return ClassTable.resolve(descriptor, descriptor.lastIndexOf(')') + 1, descriptor.length());
    }

    public Class<?>[] exceptionTypes() {
        Class<?>[] types = new Class<?>[exceptions == null ? 0 : exceptions.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = ClassTable.resolve(exceptions[i]);
        }
        return types;
    }
}
