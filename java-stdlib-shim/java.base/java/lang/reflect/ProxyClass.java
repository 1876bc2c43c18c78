package java.lang.reflect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javaot.reflect.Callable;
import javaot.reflect.LeftOutError;
import javaot.reflect.MadeClass;
import javaot.reflect.MethodData;
import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

/**
 * A subclass of {@code Proxy} that is made at run time, with no code of its own.
 *
 * <p>The compiler has written a thunk for each method that is called through an interface which a proxy may implement.
 * The thunk passes its row of the {@link ProxyTable} and its boxed arguments to {@link #call}.
 */
@SuppressWarnings("exports")
public final class ProxyClass extends MadeClass {
    private final Class<?>[] interfaces;
    /** Whether a checked exception that a method does not declare is wrapped. */
    private final boolean wrapsUndeclared;
    /** The constructor of {@code Proxy}, then the first declaration of each method. The index is the slot. */
    private final List<Executable> members = new ArrayList<>();
    /** For each name and list of parameters, all declarations, in order of precedence. */
    private final Map<String, List<Method>> declarations = new LinkedHashMap<>();
    /** The rows of the table that the class uses, in ascending order, and what is known of each once it is called. */
    private final int[] rows;
    private final Target[] targets;
    private Class<?> type;

    /** What the handler is told, and the declarations that all have to allow an exception. */
    private static final class Target {
        final Method method;
        final List<Method> declarations;

        Target(Method method, List<Method> declarations) {
            this.method = method;
            this.declarations = declarations;
        }
    }

    private ProxyClass(Class<?>[] interfaces, boolean wrapsUndeclared) throws NoSuchMethodException {
        this.interfaces = interfaces;
        this.wrapsUndeclared = wrapsUndeclared;
        members.add(Proxy.class.getDeclaredConstructor(InvocationHandler.class));
        declare(Object.class.getMethod("hashCode"));
        declare(Object.class.getMethod("equals", Object.class));
        declare(Object.class.getMethod("toString"));
        for (Class<?> implemented : interfaces) {
            if (!ProxyTable.admits(implemented)) {
                throw new LeftOutError("The code for proxies of " + implemented.getName(), implemented.getName());
            }
            for (Method method : implemented.getMethods()) {
                if (!Modifier.isStatic(method.getModifiers())) {
                    declare(method);
                }
            }
        }
        for (List<Method> alike : declarations.values()) {
            checkReturnTypes(alike);
        }
        rows = ProxyTable.rowsFor(interfaces);
        targets = new Target[rows.length];
    }

    static Class<?> define(String name, Module module, int modifiers, List<Class<?>> interfaces) {
        return define(name, module, modifiers, interfaces, false, true);
    }

    /** Defines a class that stands for one which the JDK would generate beside the host. */
    public static Class<?> defineHidden(Class<?> host, String role, List<Class<?>> interfaces, boolean wrapsUndeclared) {
        String name = host.getName().replace('/', '_') + "$$" + role;
        return define(name, host.getModule(), Modifier.FINAL | Modifier.SYNTHETIC, interfaces, true, wrapsUndeclared);
    }

    private static Class<?> define(String name, Module module, int modifiers, List<Class<?>> interfaces, boolean isHidden,
            boolean wrapsUndeclared) {
        ProxyClass made;
        try {
            made = new ProxyClass(interfaces.toArray(new Class<?>[0]), wrapsUndeclared);
        } catch (NoSuchMethodException impossible) {
            throw new InternalError(impossible);
        }
        for (Executable member : made.members) {
            if (member instanceof Method method && method.isDefault()) {
                Unsafe.getUnsafe().ensureClassInitialized(method.getDeclaringClass());
            }
        }
        int[] klasses = new int[made.interfaces.length];
        for (int i = 0; i < klasses.length; i++) {
            klasses[i] = Klasses.of(made.interfaces[i]);
        }
        int klass = Klasses.makeSubclass(Klasses.of(Proxy.class), klasses, ProxyTable.entries(made.rows), isHidden);
        String fullName = isHidden ? name + "/0x" + HexFormat.of().toHexDigits((long) klass) : name;
        return made.type = MadeClassPatch.complete(klass, made, fullName, module, modifiers);
    }

    public static Object instantiate(Class<?> type, InvocationHandler handler) {
        Proxy proxy = (Proxy) Intrinsics.newInstance(Klasses.of(type));
        proxy.h = handler;
        Unsafe.getUnsafe().storeStoreFence();
        return proxy;
    }

    public static InvocationHandler handlerOf(Proxy proxy) {
        return proxy.h;
    }

    /** Calls the body that the method's own interface gives it. */
    @Hidden
    public static Object callDeclared(Object proxy, Method method, Object[] arguments) {
        return new Callable(method.getDeclaringClass(), DeclaredMembers.slot(method)).call(proxy, arguments, false);
    }

    private static String parameterDescriptor(Class<?>[] parameters) {
        StringBuilder text = new StringBuilder("(");
        for (Class<?> parameter : parameters) {
            text.append(parameter.descriptorString());
        }
        return text.append(')').toString();
    }

    private void declare(Method method) {
        String key = method.getName() + parameterDescriptor(method.getSharedParameterTypes());
        List<Method> alike = declarations.get(key);
        if (alike == null) {
            declarations.put(key, alike = new ArrayList<>());
        }
        if (returning(alike, method.getReturnType()).isEmpty()) {
            members.add(method);
        }
        alike.add(method);
    }

    private static List<Method> returning(List<Method> methods, Class<?> returnType) {
        List<Method> found = new ArrayList<>();
        for (Method method : methods) {
            if (method.getReturnType() == returnType) {
                found.add(method);
            }
        }
        return found;
    }

    /** One of the return types must serve for all. */
    private static void checkReturnTypes(List<Method> alike) {
        Class<?> narrowest = alike.getFirst().getReturnType();
        for (Method method : alike) {
            narrowest = narrowest.isAssignableFrom(method.getReturnType()) ? method.getReturnType() : narrowest;
        }
        for (Method method : alike) {
            if (!method.getReturnType().isAssignableFrom(narrowest)) {
                throw new IllegalArgumentException("methods with same signature " + method.toShortSignature()
                        + " but incompatible return types: " + List.of(narrowest, method.getReturnType()));
            }
        }
    }

    /** The arguments are null if there are none. The thunk checks the result. */
    @Hidden
    static Object call(Proxy proxy, int row, Object[] arguments) {
        ProxyClass self = (ProxyClass) MadeClass.of(proxy.getClass());
        int index = Arrays.binarySearch(self.rows, row);
        Target target = self.targets[index];
        if (target == null) {
            self.targets[index] = target = self.resolve(ProxyTable.method(row));
        }
        try {
            return proxy.h.invoke(proxy, target.method, arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            for (Method declaration : target.declarations) {
                if (self.wrapsUndeclared && !declares(declaration, checked)) {
                    throw new UndeclaredThrowableException(checked);
                }
            }
            Unsafe.getUnsafe().throwException(checked);
            return null;
        }
    }

    private static boolean declares(Method method, Throwable thrown) {
        for (Class<?> declared : method.getSharedExceptionTypes()) {
            if (declared.isInstance(thrown)) {
                return true;
            }
        }
        return false;
    }

    /** The handler is given the method as {@code Object}, or else the first interface that has it, sees it. */
    private Target resolve(MethodData called) {
        Class<?>[] parameters = called.parameterTypes();
        List<Method> same = returning(declarations.get(called.name + parameterDescriptor(parameters)), called.returnType());
        Class<?> declarer = same.getFirst().getDeclaringClass();
        int first = 0;
        while (declarer != Object.class && !declarer.isAssignableFrom(interfaces[first])) {
            first++;
        }
        try {
            return new Target((declarer == Object.class ? declarer : interfaces[first]).getMethod(called.name, parameters), same);
        } catch (NoSuchMethodException impossible) {
            throw new InternalError(impossible);
        }
    }

    @Override
    protected MethodData[] methods() {
        MethodData[] methods = new MethodData[members.size()];
        for (int slot = 0; slot < methods.length; slot++) {
            Executable member = members.get(slot);
            String parameters = parameterDescriptor(member.getSharedParameterTypes());
            Class<?>[] thrown = member.getSharedExceptionTypes();
            String[] exceptions = new String[thrown.length];
            Arrays.setAll(exceptions, index -> thrown[index].getName());
            methods[slot] = member instanceof Method method
                    ? new MethodData(type, slot, Modifier.PUBLIC | Modifier.FINAL, method.getName(),
                            parameters + method.getReturnType().descriptorString(), exceptions)
                    : new MethodData(type, slot, Modifier.PUBLIC, "<init>", parameters + "V", exceptions);
        }
        return methods;
    }

    @Override
    protected Class<?> inheritedFrom(int slot) {
        return members.get(slot).getDeclaringClass();
    }

    @Override
    protected int inheritedSlot(int slot) {
        return DeclaredMembers.slot(members.get(slot));
    }
}
