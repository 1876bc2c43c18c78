import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

public class Invocation {
    public interface Greeter { default String greet(String name) { return "hello " + name; } }

    public abstract static class Base implements Greeter { public abstract long size(); }

    public static class Plugin extends Base {
        static { System.out.println("Plugin initialises"); }

        private final long size;

        public Plugin() { this(1); }
        private Plugin(long size) { this.size = size; }
        @Override public long size() { return size; }
        static double mix(byte b, char c, float f, double d) { return b + c + f + d; }
        void fail() { throw new IllegalStateException("inside"); }
    }

    static void attempt(Method method, Object receiver, Object... arguments) {
        try {
            System.out.println(method.invoke(receiver, arguments));
        } catch (InvocationTargetException e) {
            System.out.println("threw " + e.getCause());
        } catch (IllegalAccessException | IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        String computed = new StringBuilder("nigulP$noitacovnI").reverse().toString();
        Class<?> type = Class.forName(computed, false, Invocation.class.getClassLoader());
        System.out.println("found " + type.getSimpleName());
        Object plugin = type.getDeclaredConstructor(long.class).newInstance(5);
        attempt(Base.class.getMethod("size"), plugin);
        attempt(Greeter.class.getMethod("greet", String.class), plugin, "you");
        Method mix = type.getDeclaredMethod("mix", byte.class, char.class, float.class, double.class);
        attempt(mix, null, (byte) 1, 'a', 2L, 0.5f);
        attempt(mix, null, 1, 'a', 2f, 0.5);
        attempt(mix, null);
        attempt(type.getDeclaredMethod("fail"), plugin);
        attempt(Base.class.getMethod("size"), "no plugin");
        attempt(List.class.getMethod("size"), List.of(1, 2));
        attempt(Math.class.getMethod("floorMod", int.class, int.class), null, -7, 3);
        for (String name : List.of("no.such.Type", "java/lang/String", "[I", "[[Ljava.lang.String;", "int")) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
        try {
            Base.class.getConstructor().newInstance();
        } catch (InstantiationException e) {
            System.out.println("abstract");
        }
    }
}
