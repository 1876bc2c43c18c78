package java.lang.invoke;

/** Where the compiler sends signature-polymorphic calls that it does not lower itself. Arguments come boxed. */
final class HandleCalls {
    private HandleCalls() {}

    static Object invokeExact(MethodHandle handle, MethodType type, Object[] arguments) {
        throw new UnsatisfiedLinkError("java.lang.invoke.MethodHandle.invokeExact");
    }

    static Object invoke(MethodHandle handle, MethodType type, Object[] arguments) {
        return invokeExact(handle.asType(type), type, arguments);
    }

    /** An access through a variable handle that is built from method handles. */
    static Object access(VarHandle handle, String mode, MethodType type, Object[] arguments) {
        return invoke(handle.toMethodHandle(VarHandle.AccessMode.valueFromMethodName(mode)), type, arguments);
    }
}
