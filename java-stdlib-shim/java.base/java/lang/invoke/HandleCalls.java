package java.lang.invoke;

import jdk.internal.vm.annotation.Hidden;

/** Where the compiler sends signature-polymorphic calls that it does not lower itself. Arguments come boxed. */
final class HandleCalls {
    private HandleCalls() {}

    @Hidden
    static Object invokeExact(MethodHandle handle, MethodType type, Object[] arguments) throws Throwable {
        Invokers.checkExactType(handle, type);
        return Behavior.of(handle).call(arguments);
    }

    @Hidden
    static Object invoke(MethodHandle handle, MethodType type, Object[] arguments) throws Throwable {
        return Behavior.of(handle.asType(type)).call(arguments);
    }

    /** An access through a variable handle that is built from method handles. */
    @Hidden
    static Object access(VarHandle handle, String mode, MethodType type, Object[] arguments) throws Throwable {
        return access(handle, VarHandle.AccessMode.valueFromMethodName(mode), type, arguments);
    }

    @Hidden
    static Object access(VarHandle handle, VarHandle.AccessMode mode, MethodType type, Object[] arguments) throws Throwable {
        MethodHandle operation = handle.getMethodHandle(mode.ordinal());
        return invoke(operation, type.insertParameterTypes(0, VarHandle.class), Behavior.splice(arguments, 0, 0, handle.asDirect()));
    }
}
