package java.lang.invoke;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** Gives variable handles their exact behaviour. The compiler lowers the accesses themselves. */
@Patches("java.lang.invoke.VarHandle")
final class VarHandlePatch {
    @Shadow private final VarForm vform;
    @Shadow private final boolean exact;

    /** Null unless the handle is exact, so that a program without exact handles lacks the check. */
    private final Exactness exactness;

    @Replace(why = "It also sets the added field.")
    VarHandlePatch(VarForm form, boolean isExact) {
        vform = form;
        exact = isExact;
        exactness = isExact ? new Exactness() : null;
    }

    /** The compiler calls this before each of the application's accesses. */
    @Hidden
    @ForceInline
    final void checkExact(String mode, String descriptor) {
        if (exact) {
            exactness.check((VarHandle) (Object) this, mode, descriptor);
        }
    }

    @Replace(why = "The JDK uses a Formatter, which would come with every use of java.util.concurrent.")
    @Override
    public String toString() {
        VarHandle self = (VarHandle) (Object) this;
        return "VarHandle[varType=" + self.varType().getName() + ", coord=" + self.coordinateTypes() + "]";
    }

    static final class Exactness {
        @Hidden
        void check(VarHandle handle, String name, String descriptor) {
            VarHandle.AccessMode mode = VarHandle.AccessMode.valueFromMethodName(name);
            if (!handle.accessModeType(mode).toMethodDescriptorString().equals(descriptor)) {
                require(handle, mode, MethodType.fromMethodDescriptorString(descriptor, ClassLoader.getSystemClassLoader()));
            }
        }

        @Hidden
        static void require(VarHandle handle, VarHandle.AccessMode mode, MethodType type) {
            MethodType own = handle.accessModeType(mode);
            if (own != type) {
                throw new WrongMethodTypeException("handle's method type " + own + " but found " + type);
            }
        }
    }
}
