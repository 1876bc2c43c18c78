package javaot.jni;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javaot.patch.SetAtRunTime;
import javaot.reflect.MethodData;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

/** A native method of the application. The compiler gives each a body that boxes the arguments and calls here. */
public final class NativeMethod {
    /** What {@code RegisterNatives} has bound, by class name, and then by name and descriptor. */
    private static final Map<String, Map<String, Long>> REGISTERED = new ConcurrentHashMap<>();

    @SetAtRunTime(why = "Libraries are loaded by the process.")
    private static volatile int registrations;

    private record Binding(long function, int registrations) {}

    private final Class<?> holder;
    private final String name;
    private final String descriptor;
    private final String letters;

    @SetAtRunTime(why = "Libraries are loaded by the process.")
    private Binding binding;

    NativeMethod(Class<?> holder, String name, String descriptor) {
        this.holder = holder;
        this.name = name;
        this.descriptor = descriptor;
        this.letters = Env.letters(descriptor);
    }

    /** {@code receiver} is the class if the method is static. */
    @Hidden
    Object invoke(Object receiver, Object[] arguments) {
        Binding bound = binding;
        if (bound == null || bound.registrations != registrations) {
            int seen = registrations;
            binding = bound = new Binding(link(), seen);
        }
        return call(holder, bound.function, Functions.ENVIRONMENT, receiver, letters, arguments);
    }

    /** Calls C with a pointer, a reference and the arguments, in a new frame of local references. */
    @Hidden
    static Object call(Class<?> context, long function, long pointer, Object receiver, String letters, Object[] arguments) {
        Env env = Env.current();
        Class<?> outerContext = env.context;
        int outerDepth = env.depth;
        env.context = context;
        env.pushFrame();
        try {
            long[] words = new long[4 + 2 * arguments.length];
            words[1] = pointer;
            words[3] = env.local(receiver);
            for (int i = 0; i < arguments.length; i++) {
                words[4 + 2 * i] = Env.isFloat(letters.charAt(i)) ? 1 : 0;
                words[5 + 2 * i] = env.toBits(letters.charAt(i), arguments[i]);
            }
            char result = letters.charAt(arguments.length);
            long bits = Boundary.call(function, words, Env.isFloat(result));
            Throwable thrown = env.pending;
            if (thrown != null) {
                env.pending = null;
                Unsafe.getUnsafe().throwException(thrown);
            }
            return env.fromBits(result, bits);
        } finally {
            env.popFrames(outerDepth);
            env.context = outerContext;
        }
    }

    static void register(Class<?> holder, String name, String descriptor, long function) {
        MethodData method = MethodData.declared(holder, name, descriptor);
        if (method == null || !java.lang.reflect.Modifier.isNative(method.modifiers)) {
            throw new NoSuchMethodError("Method " + holder.getName() + "." + name + descriptor + " is not a native method");
        }
        synchronized (REGISTERED) {
            REGISTERED.computeIfAbsent(holder.getName(), key -> new ConcurrentHashMap<>()).put(name + descriptor, function);
            registrations++;
        }
    }

    static void unregister(Class<?> holder) {
        synchronized (REGISTERED) {
            REGISTERED.remove(holder.getName());
            registrations++;
        }
    }

    @Hidden
    private long link() {
        Long registered = REGISTERED.getOrDefault(holder.getName(), Map.of()).get(name + descriptor);
        if (registered != null) {
            return registered;
        }
        String symbol = "Java_" + mangle(holder.getName().replace('.', '/')) + "_" + mangle(name);
        String parameters = descriptor.substring(1, descriptor.lastIndexOf(')'));
        long function = Libraries.find(holder, symbol);
        function = function != 0 ? function : Libraries.find(holder, symbol + "__" + mangle(parameters));
        if (function == 0) {
            throw new UnsatisfiedLinkError(quoted());
        }
        return function;
    }

    /** As HotSpot names it: {@code 'int a.B.run(long, java.lang.String)'}. */
    private String quoted() {
        StringBuilder parameters = new StringBuilder();
        int at = 1;
        for (; descriptor.charAt(at) != ')'; at = MethodData.endOfType(descriptor, at)) {
            parameters.append(at == 1 ? "" : ", ").append(typeName(at));
        }
        return "'" + typeName(at + 1) + " " + holder.getName() + "." + name + "(" + parameters + ")'";
    }

    private String typeName(int at) {
        return switch (descriptor.charAt(at)) {
            case '[' -> typeName(at + 1) + "[]";
            case 'L' -> descriptor.substring(at + 1, descriptor.indexOf(';', at)).replace('/', '.');
            default -> javaot.reflect.ClassTable.resolve(descriptor, at, at + 1).getName();
        };
    }

    private static String mangle(String text) {
        StringBuilder symbol = new StringBuilder();
        for (char unit : text.toCharArray()) {
            int escape = "_;[".indexOf(unit);
            if (escape >= 0) {
                symbol.append('_').append(escape + 1);
            } else if (unit == '/' || unit < 0x80 && Character.isLetterOrDigit(unit)) {
                symbol.append(unit == '/' ? '_' : unit);
            } else {
                symbol.append("_0").append(Integer.toHexString(unit | 0x10000).substring(1));
            }
        }
        return symbol.toString();
    }
}
