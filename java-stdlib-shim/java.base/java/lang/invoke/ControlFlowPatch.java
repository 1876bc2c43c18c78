package java.lang.invoke;

import static java.lang.invoke.FormPatch.WHY;

import java.util.List;
import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.vm.annotation.Hidden;

/** Handles that choose, repeat, throw and catch. The JDK has checked the parts, and given them the same parameters. */
@Patches("java.lang.invoke.MethodHandleImpl")
final class ControlFlowPatch {
    private ControlFlowPatch() {}

    @Replace(why = WHY)
    static MethodHandle makeGuardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                return of((Boolean) of(test).call(arguments) ? target : fallback).call(arguments);
            }
        }.withType(target.type());
    }

    @Replace(why = WHY)
    static MethodHandle makeTableSwitch(MethodType type, MethodHandle fallback, MethodHandle[] cases) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                int index = (Integer) arguments[0];
                return of(index >= 0 && index < cases.length ? cases[index] : fallback).call(arguments);
            }
        }.withType(type);
    }

    @Replace(why = WHY)
    static MethodHandle throwException(MethodType type) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                throw (Throwable) arguments[0];
            }
        }.withType(type);
    }

    @Replace(why = WHY)
    static MethodHandle makeGuardWithCatch(MethodHandle target, Class<? extends Throwable> caught, MethodHandle handler) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                try {
                    return of(target).call(arguments);
                } catch (Throwable thrown) {
                    if (!caught.isInstance(thrown)) {
                        throw thrown;
                    }
                    return of(handler).call(splice(arguments, 0, 0, thrown));
                }
            }
        }.withType(target.type());
    }

    @Replace(why = WHY)
    static MethodHandle makeTryFinally(MethodHandle target, MethodHandle cleanup, Class<?> returnType, Class<?>[] parameters) {
        Behavior zero = Behavior.of(MethodHandles.zero(returnType));
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object result;
                try {
                    result = of(target).call(arguments);
                } catch (Throwable thrown) {
                    cleanUp(thrown, zero.callWith(), arguments);
                    throw thrown;
                }
                return cleanUp(null, result, arguments);
            }

            @Hidden
            private Object cleanUp(Throwable thrown, Object result, Object[] arguments) throws Throwable {
                Object[] outcome = returnType == void.class ? new Object[] {thrown} : new Object[] {thrown, result};
                return of(cleanup).call(splice(arguments, 0, 0, outcome));
            }
        }.withType(target.type());
    }

    /** Each list has a handle for each clause. A clause has a variable unless its first two return nothing. */
    @Replace(why = WHY)
    static MethodHandle makeLoop(Class<?> returnType, List<Class<?>> parameters, List<MethodHandle> starts,
            List<MethodHandle> steps, List<MethodHandle> tests, List<MethodHandle> ends) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object[] state = arguments;
                for (MethodHandle start : starts) {
                    Object value = of(start).call(arguments);
                    state = hasResult(start) ? splice(state, state.length - arguments.length, 0, value) : state;
                }
                while (true) {
                    for (int clause = 0, variable = 0; clause < steps.size(); clause++) {
                        Object value = of(steps.get(clause)).call(state);
                        state = hasResult(steps.get(clause)) ? splice(state, variable++, 1, value) : state;
                        if (!(Boolean) of(tests.get(clause)).call(state)) {
                            return of(ends.get(clause)).call(state);
                        }
                    }
                }
            }

            private static boolean hasResult(MethodHandle handle) {
                return handle.type().returnType() != void.class;
            }
        }.withType(MethodType.methodType(returnType, parameters));
    }
}
