package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.DeclaredMembers;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.reflect.Callable;
import javaot.reflect.Widening;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

@Patches("jdk.internal.reflect.MethodHandleAccessorFactory")
final class AccessorFactoryPatch {
    private static final String WHY = "The JDK's accessors are method handles, for which it generates classes.";

    private AccessorFactoryPatch() {}

    @Replace(why = WHY)
    static MethodAccessorImpl newMethodAccessor(Method method, boolean callerSensitive) {
        if (Modifier.isStatic(method.getModifiers())) {
            Unsafe.getUnsafe().ensureClassInitialized(method.getDeclaringClass());
        }
        return new MethodCaller(method);
    }

    @Replace(why = WHY)
    static ConstructorAccessorImpl newConstructorAccessor(Constructor<?> constructor) {
        return newSerializableConstructorAccessor(constructor.getDeclaringClass(), constructor);
    }

    @Replace(why = WHY)
    static ConstructorAccessorImpl newSerializableConstructorAccessor(Class<?> type, Constructor<?> constructor) {
        if (!constructor.getDeclaringClass().isAssignableFrom(type)) {
            throw new UnsupportedOperationException(constructor + " not a superclass of " + type.getName());
        }
        Unsafe.getUnsafe().ensureClassInitialized(type);
        return new ConstructorCaller(type, constructor);
    }

    @Replace(why = WHY)
    static FieldAccessorImpl newFieldAccessor(Field field, boolean isReadOnly) {
        if (Modifier.isStatic(field.getModifiers())) {
            Unsafe.getUnsafe().ensureClassInitialized(field.getDeclaringClass());
        }
        return new OffsetFieldAccessor(field, isReadOnly);
    }

    /** Checks the arguments, and gives a copy in which each primitive has exactly its parameter's box. */
    static Object[] convertArguments(Class<?>[] types, Object[] arguments) {
        int count = arguments == null ? 0 : arguments.length;
        if (count != types.length) {
            throw new IllegalArgumentException("wrong number of arguments: " + count + " expected: " + types.length);
        }
        Object[] converted = new Object[count];
        for (int i = 0; i < count; i++) {
            Object argument = arguments[i];
            boolean isPrimitive = types[i].isPrimitive();
            if (isPrimitive && argument == null) {
                throw new IllegalArgumentException(new NullPointerException());
            }
            converted[i] = isPrimitive ? Widening.convert(argument, types[i]) : argument;
            if (isPrimitive ? converted[i] == null : argument != null && !types[i].isInstance(argument)) {
                throw new IllegalArgumentException("argument type mismatch");
            }
        }
        return converted;
    }

    @Hidden
    static Object callWrapped(Callable callable, Object receiver, Object[] arguments, boolean dispatch)
            throws InvocationTargetException {
        try {
            return callable.call(receiver, arguments, dispatch);
        } catch (javaot.reflect.LeftOutError leftOut) {
            throw leftOut;
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    static final class MethodCaller extends MethodAccessorImpl {
        private final Callable callable;
        private final Class<?>[] parameterTypes;
        /** Null for a static method. */
        private final Class<?> receiverType;

        MethodCaller(Method method) {
            callable = new Callable(method.getDeclaringClass(), DeclaredMembers.slot(method));
            parameterTypes = method.getParameterTypes();
            receiverType = Modifier.isStatic(method.getModifiers()) ? null : method.getDeclaringClass();
        }

        @Override
        @Hidden
        public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
            if (receiverType != null && !receiverType.isAssignableFrom(receiver.getClass())) {
                throw new IllegalArgumentException(
                        "object of type " + receiver.getClass().getName() + " is not an instance of " + receiverType.getName());
            }
            return callWrapped(callable, receiver, convertArguments(parameterTypes, arguments), receiverType != null);
        }
    }

    static final class ConstructorCaller extends ConstructorAccessorImpl {
        private final Class<?> type;
        private final Callable callable;
        private final Class<?>[] parameterTypes;

        ConstructorCaller(Class<?> type, Constructor<?> constructor) {
            this.type = type;
            callable = new Callable(constructor.getDeclaringClass(), DeclaredMembers.slot(constructor));
            parameterTypes = constructor.getParameterTypes();
        }

        @Override
        @Hidden
        public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
            Object[] converted = convertArguments(parameterTypes, arguments);
            Object instance = Unsafe.getUnsafe().allocateInstance(type);
            callWrapped(callable, instance, converted, false);
            return instance;
        }
    }
}
