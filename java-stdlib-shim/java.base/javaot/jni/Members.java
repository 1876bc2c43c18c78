package javaot.jni;

import static javaot.jni.Functions.MEMORY;

import java.lang.reflect.DeclaredMembers;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javaot.reflect.Callable;
import javaot.reflect.FieldAccess;
import javaot.reflect.FieldData;
import javaot.reflect.MethodData;
import jdk.internal.vm.annotation.Hidden;

/**
 * JNI's functions on methods and fields. They come in runs of one for each type, and calls in three forms each:
 * variadic, with a {@code va_list}, and with an array. An id is a global reference to a record below.
 */
final class Members {
    /** The order of types within a run. */
    private static final String TYPES = "LZBCSIJFDV";
    private static final int FORMS = 3;
    private static final int NEW_OBJECT = 28;
    private static final int GET_METHOD_ID = 33;
    private static final int CALL = 34;
    private static final int CALL_NONVIRTUAL = 64;
    private static final int GET_FIELD_ID = 94;
    private static final int GET_FIELD = 95;
    private static final int GET_STATIC_METHOD_ID = 113;
    private static final int CALL_STATIC = 114;
    private static final int GET_STATIC_FIELD_ID = 144;
    private static final int GET_STATIC_FIELD = 145;
    /** The setters follow the getters, of which there is none for {@code void}. */
    private static final int FIELD_TYPES = 9;

    private record MethodId(MethodData data, Callable callable, String letters) {}

    private record FieldId(FieldData data, long offset, Class<?> storedAs) {}

    private record Key(Class<?> holder, int slot, boolean isField) {}

    private static final Map<Key, Long> IDS = new ConcurrentHashMap<>();

    private Members() {}

    @Hidden
    static long call(int number, Functions.Arguments in) throws InstantiationException {
        Env env = in.env();
        if (number == GET_METHOD_ID || number == GET_STATIC_METHOD_ID) {
            return id(findMethod(in.type(), in.text(), in.text(), number == GET_STATIC_METHOD_ID));
        } else if (number == GET_FIELD_ID || number == GET_STATIC_FIELD_ID) {
            return id(findField(in.type(), in.text(), in.text(), number == GET_STATIC_FIELD_ID));
        } else if (number >= GET_STATIC_FIELD || number >= GET_FIELD && number < GET_STATIC_METHOD_ID) {
            return access(number - (number >= GET_STATIC_FIELD ? GET_STATIC_FIELD : GET_FIELD), in);
        }
        int first = number >= CALL_STATIC ? CALL_STATIC : number >= CALL_NONVIRTUAL ? CALL_NONVIRTUAL : number >= CALL ? CALL : NEW_OBJECT;
        Object receiver = in.object();
        if (first == CALL_NONVIRTUAL) {
            in.type();
        }
        MethodId method = (MethodId) in.object();
        Object[] arguments = arguments(method.letters, (number - first) % FORMS, in);
        if (first == NEW_OBJECT) {
            receiver = MEMORY.allocateInstance((Class<?>) receiver);
        } else if (first != CALL_STATIC) {
            java.util.Objects.requireNonNull(receiver);
        }
        Object result = method.callable.call(receiver, arguments, first == CALL);
        // C may ask for any type, and in particular ignore the result.
        char type = TYPES.charAt((number - first) / FORMS) == 'V' ? 'V' : method.letters.charAt(arguments.length);
        return first == NEW_OBJECT ? env.local(receiver) : env.toBits(type, result);
    }

    private static Object[] arguments(String letters, int form, Functions.Arguments in) {
        long source = form == 0 ? in.list() : in.word();
        Object[] arguments = new Object[letters.length() - 1];
        for (int i = 0; i < arguments.length; i++) {
            char type = letters.charAt(i);
            long bits = form == 2 ? MEMORY.getLong(source + (long) Long.BYTES * i) : Boundary.next(source, Env.isFloat(type));
            // C passes a float to a variadic function as a double.
            arguments[i] = form != 2 && type == 'F' ? (Object) (float) Double.longBitsToDouble(bits) : in.env().fromBits(type, bits);
        }
        return arguments;
    }

    private static long access(int index, Functions.Arguments in) {
        Object base = in.object();
        FieldId field = (FieldId) in.object();
        base = field.data.isStatic() ? field.data.holder : java.util.Objects.requireNonNull(base);
        char type = field.data.variable.descriptor.charAt(0);
        if (index < FIELD_TYPES) {
            return in.env().toBits(type, FieldAccess.get(base, field.offset, field.storedAs));
        }
        FieldAccess.set(base, field.offset, field.storedAs, in.env().fromBits(type, Boundary.next(in.list(), Env.isFloat(type))));
        return Functions.OK;
    }

    private static MethodData findMethod(Class<?> type, String name, String descriptor, boolean isStatic) {
        MEMORY.ensureClassInitialized(type);
        MethodData method = MethodData.find(type, name, descriptor);
        if (method == null || Modifier.isStatic(method.modifiers) != isStatic) {
            throw new NoSuchMethodError((isStatic ? "static " : "") + type.descriptorString() + "." + name + descriptor);
        }
        return method;
    }

    private static FieldData findField(Class<?> type, String name, String descriptor, boolean isStatic) {
        MEMORY.ensureClassInitialized(type);
        FieldData field = FieldData.find(type, name, descriptor);
        if (field == null || field.isStatic() != isStatic) {
            throw new NoSuchFieldError(isStatic ? name : type.getName() + "." + name + " " + descriptor);
        }
        MEMORY.ensureClassInitialized(field.holder);
        return field;
    }

    private static long id(MethodData method) {
        return IDS.computeIfAbsent(new Key(method.holder, method.slot, false), key -> Env.global(
                new MethodId(method, new Callable(method.holder, method.slot), Env.letters(method.descriptor)), Env.GLOBAL));
    }

    private static long id(FieldData field) {
        Class<?> storedAs = field.variable.descriptor.length() == 1 ? field.variable.type() : Object.class;
        return IDS.computeIfAbsent(new Key(field.holder, field.slot, true),
                key -> Env.global(new FieldId(field, field.offset(), storedAs), Env.GLOBAL));
    }

    /** The id of a {@code Field}, {@code Method} or {@code Constructor}. */
    static long idOf(Object member) {
        MEMORY.ensureClassInitialized(((java.lang.reflect.Member) member).getDeclaringClass());
        return member instanceof Executable method
                ? id(MethodData.at(method.getDeclaringClass(), DeclaredMembers.slot(method)))
                : id(FieldData.of((Field) member));
    }

    static Object reflect(Object id) throws ReflectiveOperationException {
        if (id instanceof FieldId field) {
            return field.data.holder.getDeclaredField(field.data.variable.name);
        }
        MethodData method = ((MethodId) id).data;
        return method.isConstructor() ? method.holder.getDeclaredConstructor(method.parameterTypes())
                : method.holder.getDeclaredMethod(method.name, method.parameterTypes());
    }

    @Hidden
    static Throwable newThrowable(Class<?> type, String message) throws InstantiationException {
        MethodData constructor = findMethod(type, "<init>", message == null ? "()V" : "(Ljava/lang/String;)V", false);
        Object throwable = MEMORY.allocateInstance(type);
        new Callable(type, constructor.slot).call(throwable, new Object[] {message}, false);
        return (Throwable) throwable;
    }
}
