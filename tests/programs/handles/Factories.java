import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.StringConcatFactory;
import java.lang.runtime.SwitchBootstraps;
import java.util.Comparator;
import java.util.function.Function;

/** Bootstrap methods that the program calls itself, and the JDK's other makers of classes. */
public class Factories {
    enum Colour { RED, GREEN }

    public interface Source {
        Object next();
    }

    static String fail() throws java.io.IOException {
        throw new java.io.IOException("checked");
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle repeat = lookup.findVirtual(String.class, "repeat", methodType(String.class, int.class));
        MethodHandle factory = LambdaMetafactory.metafactory(lookup, "apply", methodType(Function.class, String.class),
                methodType(Object.class, Object.class), repeat, methodType(String.class, Integer.class)).getTarget();
        Function<Integer, String> function = (Function<Integer, String>) factory.invokeExact("ab");
        System.out.println(function.andThen(String::length).apply(3) + " " + function.apply(2));
        System.out.println(function.getClass().isHidden() + " " + function.equals(function));

        MethodHandle fail = lookup.findStatic(Factories.class, "fail", methodType(String.class));
        Source lambda = (Source) LambdaMetafactory.metafactory(lookup, "next", methodType(Source.class),
                methodType(Object.class), fail, fail.type()).getTarget().invokeExact();
        for (Source source : new Source[] {lambda, MethodHandleProxies.asInterfaceInstance(Source.class, fail)}) {
            try {
                source.next();
            } catch (Exception thrown) {
                System.out.println(thrown + " " + MethodHandleProxies.isWrapperInstance(source));
            }
        }
        MethodHandle compare = lookup.findVirtual(String.class, "compareTo", methodType(int.class, String.class));
        Comparator<String> order = MethodHandleProxies.asInterfaceInstance(Comparator.class, compare);
        System.out.println(order.reversed().compare("a", "c") + " " + MethodHandleProxies.wrapperInstanceTarget(order));

        System.out.println(StringConcatFactory.makeConcatWithConstants(lookup, "concat",
                methodType(String.class, char.class, Object.class), "<\1|\2\1>", 7).getTarget().invoke('c', null));
        System.out.println(ConstantBootstraps.invoke(lookup, "_", Object.class, repeat, "x", 2));

        MethodHandle types = SwitchBootstraps.typeSwitch(lookup, "_", methodType(int.class, Object.class, int.class),
                "a", 97, Colour.GREEN.describeConstable().orElseThrow(), CharSequence.class).getTarget();
        for (Object value : new Object[] {null, "a", 'a', 97, Colour.RED, Colour.GREEN, "b"}) {
            System.out.println(types.invoke(value, 0) + " " + types.invoke(value, 2));
        }
        MethodHandle colours = SwitchBootstraps.enumSwitch(lookup, "_", methodType(int.class, Colour.class, int.class),
                "GREEN", Colour.class).getTarget();
        System.out.println(colours.invoke(Colour.GREEN, 0) + " " + colours.invoke(Colour.RED, 0));
    }
}
