package java.lang.invoke;

import static java.lang.invoke.MethodHandleNatives.Constants.*;

import java.lang.reflect.Constructor;
import java.lang.reflect.DeclaredMembers;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;
import javaot.reflect.Callable;
import javaot.reflect.FieldData;
import javaot.reflect.MethodData;

/** Resolves the members that method handles and variable handles stand for. The JDK checks access afterwards. */
@Patches("java.lang.invoke.MethodHandleNatives")
final class MemberResolutionPatch {
    private MemberResolutionPatch() {}

    @Patches("java.lang.invoke.MemberName")
    static final class Resolved {
        @Shadow Class<?> clazz;
        @Shadow int flags;

        /** What a resolved method or constructor calls. */
        Callable callable;
        /** Where a resolved field lies. */
        long fieldOffset;

        static Resolved of(MemberName member) {
            return (Resolved) (Object) member;
        }

        void bind(FieldData field, boolean isSetter) {
            int kind = (field.isStatic() ? REF_getStatic : REF_getField) + (isSetter ? REF_putField - REF_getField : 0);
            clazz = field.holder;
            flags = field.modifiers | MN_IS_FIELD | (field.isFixed ? MN_TRUSTED_FINAL : 0);
            flags |= kind << MN_REFERENCE_KIND_SHIFT;
            fieldOffset = field.offset();
        }

        /** As in HotSpot, a call that can only reach one method counts as special. */
        void bind(Class<?> holder, int slot, int modifiers, boolean isConstructor, boolean isSpecial) {
            boolean isBound = Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers | holder.getModifiers());
            int kind = Modifier.isStatic(modifiers) ? REF_invokeStatic
                    : isConstructor || isSpecial || isBound ? REF_invokeSpecial
                    : holder.isInterface() ? REF_invokeInterface : REF_invokeVirtual;
            clazz = holder;
            flags = modifiers | (isConstructor ? MN_IS_CONSTRUCTOR : MN_IS_METHOD) | kind << MN_REFERENCE_KIND_SHIFT;
            callable = new Callable(holder, slot);
        }
    }

    @Implement
    static void init(MemberName self, Object member) {
        if (member instanceof Field field) {
            Resolved.of(self).bind(FieldData.of(field), false);
        } else if (member instanceof Executable method && !isPolymorphic(method)) {
            Resolved.of(self).bind(method.getDeclaringClass(), DeclaredMembers.slot(method), method.getModifiers(),
                    method instanceof Constructor, false);
        }
    }

    private static boolean isPolymorphic(Executable method) {
        Class<?> holder = method.getDeclaringClass();
        return (holder == MethodHandle.class || holder == VarHandle.class) && Modifier.isNative(method.getModifiers());
    }

    /** Every member that reaches the JDK here already has its name and type. */
    @Implement
    static void expand(MemberName self) {}

    @Implement
    static MemberName resolve(MemberName self, Class<?> caller, int lookupMode, boolean speculative) {
        LinkageError failure = self.isField() ? resolveField(self) : resolveMethod(self);
        if (failure != null && !speculative) {
            throw failure;
        }
        return failure == null ? self : null;
    }

    private static LinkageError resolveField(MemberName self) {
        String descriptor = self.getFieldType().descriptorString();
        FieldData field = FieldData.find(self.getDeclaringClass(), self.getName(), descriptor);
        if (field == null) {
            return new NoSuchFieldError(self.getName());
        }
        Resolved.of(self).bind(field, MethodHandleNatives.refKindIsSetter(self.getReferenceKind()));
        return null;
    }

    private static LinkageError resolveMethod(MemberName self) {
        Class<?> owner = self.getDeclaringClass();
        String descriptor = self.getMethodType().toMethodDescriptorString();
        MethodData method = MethodData.find(owner, self.getName(), descriptor);
        if (method == null) {
            return new NoSuchMethodError(owner.getName() + "." + self.getName() + descriptor);
        }
        byte kind = self.getReferenceKind();
        if (Modifier.isStatic(method.modifiers) != (kind == REF_invokeStatic)) {
            String expected = kind == REF_invokeStatic ? "Expected static method " : "Expected non-static method ";
            return new IncompatibleClassChangeError(expected + owner.getName() + "." + self.getName() + descriptor);
        }
        boolean isSpecial = kind == REF_invokeSpecial;
        Resolved.of(self).bind(method.holder, method.slot, method.modifiers, method.isConstructor(), isSpecial);
        return null;
    }

    @Implement
    static long objectFieldOffset(MemberName self) {
        return Resolved.of(self).fieldOffset;
    }

    @Implement
    static long staticFieldOffset(MemberName self) {
        return Resolved.of(self).fieldOffset;
    }

    @Implement
    static Object staticFieldBase(MemberName self) {
        return self.getDeclaringClass();
    }
}
