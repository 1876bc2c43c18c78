package java.lang.invoke;

import static java.lang.invoke.FormPatch.WHY;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.vm.annotation.Hidden;

/** Handles that call the handle in their first argument. */
@Patches("java.lang.invoke.Invokers")
final class InvokersPatch {
    @Shadow private MethodType targetType;

    private InvokersPatch() {}

    @Replace(why = WHY)
    private MethodHandle makeExactOrGeneralInvoker(boolean isExact) {
        MethodType type = targetType;
        MethodHandle invoker = new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                MethodHandle target = (MethodHandle) arguments[0];
                Object[] rest = splice(arguments, 0, 1);
                return isExact ? HandleCalls.invokeExact(target, type, rest) : HandleCalls.invoke(target, type, rest);
            }
        }.withType(type.invokerType());
        return invoker.withInternalMemberName(MemberName.makeMethodHandleInvoke(isExact ? "invokeExact" : "invoke", type), false);
    }

    @Replace(why = WHY)
    private MethodHandle makeVarHandleMethodInvoker(VarHandle.AccessMode mode, boolean isExact) {
        MethodType type = targetType;
        MethodHandle invoker = new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                VarHandle target = (VarHandle) arguments[0];
                if (isExact || target.hasInvokeExactBehavior()) {
                    VarHandlePatch.Exactness.require(target, mode, type);
                }
                return HandleCalls.access(target, mode, type, splice(arguments, 0, 1));
            }
        }.withType(type.insertParameterTypes(0, VarHandle.class));
        return invoker.withInternalMemberName(MemberName.makeVarHandleMethodInvoke(mode.methodName(), type), false);
    }
}
