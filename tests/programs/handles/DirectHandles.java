import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** Handles of every kind of member, looked up at build time and at run time. */
public class DirectHandles {
    interface Shape {
        default String describe() {
            return "a shape";
        }
    }

    static class Base implements Shape {
        protected long weight = 7;

        String name() {
            return "base";
        }
    }

    static final class Late {
        static String greeting = "set at " + (System.nanoTime() != 0 ? "run time" : "no time");

        static {
            System.out.println("Late is initialised");
        }

        static String twice(String text) {
            return text + text;
        }
    }

    static final class Derived extends Base {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        Derived(int weight) {
            this.weight = weight;
        }

        @Override
        String name() {
            return "derived";
        }
    }

    static final MethodHandle TWICE;
    static final MethodHandle GREETING;
    static final MethodHandle MAX;
    static final int AT_BUILD_TIME;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            TWICE = lookup.findStatic(Late.class, "twice", methodType(String.class, String.class));
            GREETING = lookup.findStaticGetter(Late.class, "greeting", String.class);
            MAX = MethodHandles.insertArguments(lookup.findStatic(Math.class, "max", methodType(int.class, int.class, int.class)), 0, 5);
            AT_BUILD_TIME = (int) MAX.invokeExact(3);
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    interface Action {
        Object run() throws Throwable;
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (NullPointerException thrown) {
            System.out.println(thrown.getClass());
        } catch (Throwable thrown) {
            System.out.println(thrown);
        }
    }

    static String caller() {
        return new Throwable().getStackTrace()[1].getMethodName();
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(AT_BUILD_TIME + " " + (int) MAX.invokeExact(9) + " " + MAX);
        System.out.println((String) GREETING.invokeExact() + (String) TWICE.invokeExact("!"));

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle make = lookup.findConstructor(Derived.class, methodType(void.class, int.class));
        Derived derived = (Derived) make.invokeExact(3);
        MethodHandle name = lookup.findVirtual(Base.class, "name", methodType(String.class));
        show(() -> name.invoke(derived));
        show(() -> name.invoke(new Base()));
        show(() -> name.invoke(null));
        show(() -> name.invoke("text"));
        show(() -> (String) name.invokeExact(derived));
        show(() -> name.invoke(derived, 1));
        show(() -> Derived.LOOKUP.findSpecial(Base.class, "name", methodType(String.class), Derived.class).invoke(derived));
        show(() -> lookup.findVirtual(Shape.class, "describe", methodType(String.class)).invoke(derived));
        show(() -> lookup.bind(derived, "name", methodType(String.class)).invoke());
        lookup.findSetter(Base.class, "weight", long.class).invoke(derived, 'a');
        show(() -> lookup.findGetter(Base.class, "weight", long.class).invoke(derived));
        show(() -> lookup.revealDirect(name));
        show(() -> MethodHandles.reflectAs(java.lang.reflect.Method.class, name));
        show(() -> lookup.unreflect(List.class.getMethod("size")).invoke(new ArrayList<>(List.of(1, 2))));
        show(() -> lookup.findStatic(List.class, "of", methodType(List.class, Object[].class)).invoke(1, "b", 3.0));
        show(() -> lookup.findStatic(Base.class, "absent", methodType(void.class)));
        show(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[4])).length);
        System.out.println(lookup.findStatic(DirectHandles.class, "caller", methodType(String.class)).invoke());
    }
}
