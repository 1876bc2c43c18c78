import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** What reaches a proxy's handler, what comes back, and what its class looks like. */
public class ProxyCalls {
    public interface Store {
        double put(byte key, long value, char... rest) throws IOException;

        Object get();

        default String describe() {
            return "holds " + get();
        }
    }

    public interface Texts extends Store {
        @Override
        String get();
    }

    interface Hidden {
        double put(byte key, long value, char... rest);
    }

    interface Clashing {
        int get();
    }

    sealed interface Closed permits Only {}

    record Only() implements Closed {}

    static Object answer;

    static Object handle(Object proxy, Method method, Object[] arguments) throws Throwable {
        System.out.println("  " + method + " " + Arrays.deepToString(arguments));
        if (answer instanceof Throwable thrown) {
            throw thrown;
        }
        return method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, arguments) : answer;
    }

    static Object proxy(Class<?>... interfaces) {
        return Proxy.newProxyInstance(ProxyCalls.class.getClassLoader(), interfaces, ProxyCalls::handle);
    }

    static void show(Object given, Callable<?> call) {
        answer = given;
        try {
            System.out.println(call.call());
        } catch (Exception thrown) {
            System.out.println(thrown.getClass().getName() + " from " + thrown.getCause());
        }
    }

    @SuppressWarnings({"deprecation", "unchecked"})
    public static void main(String[] args) throws Exception {
        Texts texts = (Texts) proxy(Texts.class, Comparable.class);
        Store both = (Store) proxy(Store.class, Hidden.class);
        show(1.5, () -> texts.put((byte) -1, 1L << 40, 'a'));
        show(1, () -> texts.put((byte) 0, 0));
        show(null, () -> texts.put((byte) 0, 0));
        show(new IOException("full"), () -> texts.put((byte) 0, 0));
        show(new IOException("full"), () -> both.put((byte) 0, 0));
        show("text", texts::describe);
        show("text", ((Store) texts)::get);
        show(5, texts::get);
        show(5, texts::hashCode);
        show(true, () -> texts.equals(null));
        show("named", texts::toString);
        show(-1, () -> ((Comparable<Object>) texts).compareTo("other"));
        show(null, () -> proxy(Store.class, Clashing.class));
        show(null, () -> proxy(Closed.class));
        show(null, () -> proxy(String.class));

        Class<?> type = texts.getClass();
        Object[] stored = new Proxy[] {(Proxy) texts};
        System.out.println((stored[0] instanceof Proxy) + " " + (stored[0] instanceof Serializable) + " " + (stored[0] instanceof Hidden));
        System.out.println(Proxy.class.isInstance(both) + " " + type.isInstance(both) + " " + type.getSuperclass());
        System.out.println(type.getName().replaceAll("\\d+", "") + " " + both.getClass().getName().replaceAll("\\d+", ""));
        System.out.println(Modifier.toString(type.getModifiers()) + " " + Arrays.toString(type.getInterfaces()));
        System.out.println(type.getProtectionDomain().getCodeSource());
        System.out.println(type.getMethod("describe").getDeclaringClass() == type);
        show("reflected", () -> type.getMethod("describe").invoke(texts));
        Object again = type.getConstructor(InvocationHandler.class).newInstance(Proxy.getInvocationHandler(texts));
        System.out.println(again.getClass() == Proxy.getProxyClass(type.getClassLoader(), Texts.class, Comparable.class));

        List<String> real = new ArrayList<>();
        List<String> forwarding = (List<String>) Proxy.newProxyInstance(null, new Class<?>[] {List.class},
                (proxy, method, arguments) -> method.invoke(real, arguments));
        forwarding.add("one");
        System.gc();
        forwarding.forEach(System.out::println);
        System.out.println(forwarding + " " + forwarding.size() + " " + real.equals(forwarding));
    }
}
