package java.lang.invoke;

import static java.lang.invoke.MethodHandleNatives.Constants.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleStatics.UNSAFE;

import java.lang.invoke.MemberResolutionPatch.Resolved;
import java.util.Objects;
import javaot.reflect.Callable;
import javaot.reflect.FieldAccess;
import javaot.runtime.Throws;
import jdk.internal.vm.annotation.Hidden;

/** The behaviours of direct handles. */
final class Members {
    private Members() {}

    static Behavior call(MemberName member) {
        Callable callable = Resolved.of(member).callable;
        Class<?> holder = member.getDeclaringClass();
        if (member.isConstructor()) {
            return new Behavior() {
                @Override
                @Hidden
                Object call(Object[] arguments) throws InstantiationException {
                    Object instance = UNSAFE.allocateInstance(holder);
                    callable.call(instance, arguments, false);
                    return instance;
                }
            };
        }
        if (member.isStatic()) {
            return new Behavior() {
                @Override
                @Hidden
                Object call(Object[] arguments) {
                    UNSAFE.ensureClassInitialized(holder);
                    return callable.call(null, arguments, false);
                }
            };
        }
        boolean isDispatched = member.getReferenceKind() != REF_invokeSpecial;
        // Nothing has checked a receiver whose type is an interface.
        boolean isUnchecked = holder.isInterface();
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) {
                Object receiver = Objects.requireNonNull(arguments[0]);
                if (isUnchecked && !holder.isInstance(receiver)) {
                    Throws.notAnImplementer(receiver, holder);
                }
                return callable.call(receiver, slice(arguments, 1, arguments.length - 1), isDispatched);
            }
        };
    }

    static Behavior access(MemberName field) {
        long offset = Resolved.of(field).fieldOffset;
        Class<?> type = field.getFieldType();
        Class<?> staticHolder = field.isStatic() ? field.getDeclaringClass() : null;
        boolean isSetter = field.isSetter();
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) {
                if (staticHolder != null) {
                    UNSAFE.ensureClassInitialized(staticHolder);
                }
                Object base = staticHolder != null ? staticHolder : Objects.requireNonNull(arguments[0]);
                if (!isSetter) {
                    return FieldAccess.get(base, offset, type);
                }
                FieldAccess.set(base, offset, type, arguments[arguments.length - 1]);
                return null;
            }
        };
    }
}
