package java.lang.invoke;

import java.io.Serializable;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.ProxyClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.access.JavaLangReflectAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.vm.annotation.Hidden;

/** Objects that implement an interface by calling a method handle. Each is a proxy, of a hidden class. */
final class FunctionProxies {
    private static final String WHY = "The JDK generates a class for the interface.";

    private FunctionProxies() {}

    /** Answers the methods that the handle does not stand for as an ordinary class would. */
    private abstract static class Handler implements InvocationHandler {
        /** The handle for the method, which takes exactly its arguments, or null. */
        abstract MethodHandle handleFor(Method method);

        @Override
        @Hidden
        public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
            Object[] arguments = given == null ? new Object[0] : given;
            if (method.getDeclaringClass() == Object.class) {
                int hash = System.identityHashCode(proxy);
                return switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> hash;
                    default -> proxy.getClass().getName() + "@" + Integer.toHexString(hash);
                };
            }
            MethodHandle handle = handleFor(method);
            return handle == null ? ProxyClass.callDeclared(proxy, method, arguments) : Behavior.of(handle).call(arguments);
        }
    }

    private static final class Wrapper extends Handler {
        private final Class<?> type;
        private final MethodHandle target;

        Wrapper(Class<?> type, MethodHandle target) {
            this.type = type;
            this.target = target;
        }

        @Override
        MethodHandle handleFor(Method method) {
            return method.isDefault() ? null : target.asType(MethodType.methodType(method.getReturnType(), method.getParameterTypes()));
        }

        static Wrapper of(Object instance) {
            return instance instanceof Proxy proxy && ProxyClass.handlerOf(proxy) instanceof Wrapper wrapper ? wrapper : null;
        }

        static Wrapper required(Object instance) {
            Wrapper wrapper = of(Objects.requireNonNull(instance));
            if (wrapper == null) {
                throw new IllegalArgumentException("not a wrapper instance: " + instance);
            }
            return wrapper;
        }
    }

    private static final class WrapperClasses extends ClassValue<Class<?>> {
        static final WrapperClasses ALL = new WrapperClasses();

        @Override
        protected Class<?> computeValue(Class<?> type) {
            return ProxyClass.defineHidden(type, "Wrapper", List.of(type), true);
        }
    }

    @Patches("java.lang.invoke.MethodHandleProxies")
    static final class Wrappers {
        @Shadow private static JavaLangReflectAccess JLRA;

        @Replace(name = "<clinit>", why = WHY)
        private static void initialize() {
            JLRA = SharedSecrets.getJavaLangReflectAccess();
        }

        @Shadow
        private static native boolean isObjectMethod(Method method);

        @Replace(why = WHY)
        static <T> T asInterfaceInstance(Class<T> type, MethodHandle target) {
            String unfit = !type.isInterface() || !Modifier.isPublic(type.getModifiers()) ? "not a public interface"
                    : type.isSealed() ? "a sealed interface" : null;
            if (unfit != null) {
                throw new IllegalArgumentException(unfit + ": " + type.getName());
            }
            Wrapper wrapper = new Wrapper(type, Objects.requireNonNull(target));
            List<Method> methods = new ArrayList<>(Arrays.asList(type.getMethods()));
            methods.removeIf(method -> !Modifier.isAbstract(method.getModifiers()) || isObjectMethod(method));
            if (methods.isEmpty()) {
                throw new IllegalArgumentException("no method in : " + type.getName());
            }
            for (Method method : methods) {
                if (!method.getName().equals(methods.getFirst().getName())) {
                    throw new IllegalArgumentException("not a single-method interface: " + type.getName());
                }
            }
            // A handle that does not fit fails now.
            methods.forEach(wrapper::handleFor);
            return type.cast(ProxyClass.instantiate(WrapperClasses.ALL.get(type), wrapper));
        }

        @Replace(why = WHY)
        static boolean isWrapperInstance(Object instance) {
            return Wrapper.of(instance) != null;
        }

        @Replace(why = WHY)
        static MethodHandle wrapperInstanceTarget(Object instance) {
            return Wrapper.required(instance).target;
        }

        @Replace(why = WHY)
        static Class<?> wrapperInstanceType(Object instance) {
            return Wrapper.required(instance).type;
        }
    }

    /** For programs that call the factory themselves. The compiler lowers those that it is the bootstrap method of. */
    @Patches("java.lang.invoke.InnerClassLambdaMetafactory")
    static final class Lambdas extends AbstractValidatingLambdaMetafactory {
        @Replace(name = "<clinit>", why = WHY)
        private static void initialize() {}

        @Replace(why = WHY)
        Lambdas(Lookup caller, MethodType factoryType, String name, MethodType erasedType, MethodHandle implementation,
                MethodType dynamicType, boolean isSerializable, Class<?>[] markers, MethodType[] bridges)
                throws LambdaConversionException {
            super(caller, factoryType, name, erasedType, implementation, dynamicType, isSerializable, markers, bridges);
        }

        @Replace(why = WHY)
        @Override
        CallSite buildCallSite() {
            Set<Class<?>> interfaces = new LinkedHashSet<>(List.of(interfaceClass));
            interfaces.addAll(Arrays.asList(altInterfaces));
            if (isSerializable) {
                interfaces.add(Serializable.class);
            }
            Class<?> type = ProxyClass.defineHidden(targetClass, "Lambda", List.copyOf(interfaces), false);
            List<MethodType> signatures = new ArrayList<>(List.of(interfaceMethodType));
            signatures.addAll(Arrays.asList(altMethods));
            MethodType called = dynamicMethodType.insertParameterTypes(0, factoryType.parameterList());
            MethodHandle body = implementation.asFixedArity().asType(called);
            String name = interfaceMethodName;
            if (factoryType.parameterCount() == 0) {
                Object only = ProxyClass.instantiate(type, new Lambda(name, signatures, body));
                return new ConstantCallSite(Combinators.constant(interfaceClass, only));
            }
            return new ConstantCallSite(factory(type, name, signatures, body).withType(factoryType));
        }
    }

    private static Behavior factory(Class<?> type, String name, List<MethodType> signatures, MethodHandle body) {
        return new Behavior() {
            @Override
            Object call(Object[] captured) {
                return ProxyClass.instantiate(type, new Lambda(name, signatures, Combinators.insert(body, 0, captured)));
            }
        };
    }

    private static final class Lambda extends Handler {
        private final String name;
        private final List<MethodType> signatures;
        private final MethodHandle body;

        Lambda(String name, List<MethodType> signatures, MethodHandle body) {
            this.name = name;
            this.signatures = signatures;
            this.body = body;
        }

        @Override
        MethodHandle handleFor(Method method) {
            if (method.getName().equals(name)) {
                Class<?>[] parameters = method.getParameterTypes();
                for (MethodType signature : signatures) {
                    if (Arrays.equals(signature.ptypes(), parameters)) {
                        return body.asType(signature);
                    }
                }
            }
            return null;
        }
    }
}
