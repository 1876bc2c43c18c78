package java.lang.invoke;

import static java.lang.invoke.MethodHandleStatics.UNSAFE;

import javaot.patch.Getter;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.vm.annotation.Hidden;

/** Call sites, and the calls of the bootstrap methods that make them. Compiled code reads a site's target each time. */
@Patches("java.lang.invoke.CallSite")
final class CallSitePatch {
    private static final String WHY = "The JDK looks up a method for this.";

    /** The JDK declares it final, and has the VM write it. */
    @Shadow MethodHandle target;

    private CallSitePatch() {}

    @Getter(value = "target", why = "It changes, so it must not be folded.")
    private MethodHandle currentTarget() {
        return target;
    }

    @Replace(why = WHY)
    MethodHandle makeDynamicInvoker() {
        CallSite site = (CallSite) (Object) this;
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                return of(site.getTarget()).call(arguments);
            }
        }.withType(site.type());
    }

    @Replace(why = WHY)
    private MethodHandle makeUninitializedCallSite(MethodType type) {
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) {
                throw new IllegalStateException("uninitialized call site");
            }
        }.withType(type);
    }

    @Replace(why = "The JDK reads the field by its offset.")
    MethodHandle getTargetVolatile() {
        UNSAFE.fullFence();
        MethodHandle current = target;
        UNSAFE.loadFence();
        return current;
    }

    @Patches("java.lang.invoke.MethodHandleNatives")
    static final class Natives {
        @Implement
        static void setCallSiteTargetNormal(CallSite site, MethodHandle target) {
            UNSAFE.storeFence();
            ((CallSitePatch) (Object) site).target = target;
        }

        @Implement
        static void setCallSiteTargetVolatile(CallSite site, MethodHandle target) {
            setCallSiteTargetNormal(site, target);
            UNSAFE.fullFence();
        }
    }

    @Patches("java.lang.invoke.BootstrapMethodInvoker")
    static final class Bootstraps {
        /** The static arguments are an array, or null if there are none. */
        @Replace(why = "The JDK's many shortcuts each make a call of another shape.")
        static <T> T invoke(Class<T> resultType, MethodHandle bootstrap, String name, Object type, Object staticArguments,
                Class<?> caller) {
            Object[] rest = staticArguments == null ? new Object[0] : (Object[]) staticArguments;
            Object[] arguments = Behavior.splice(rest, 0, 0, MethodHandles.Lookup.IMPL_LOOKUP.in(caller), name, type);
            try {
                return BootstrapMethodInvoker.widenAndCast(bootstrap.invokeWithArguments(arguments), resultType);
            } catch (Error error) {
                throw error;
            } catch (Throwable thrown) {
                throw new BootstrapMethodError("bootstrap method initialization exception", thrown);
            }
        }
    }
}
