import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.util.Arrays;
import java.util.List;

/** Each combinator, and every conversion between two types. */
public class CombinedHandles {
    static String join(String a, int b, long c) {
        return a + "," + b + "," + c;
    }

    static int trace(int value) {
        System.out.println("trace " + value);
        return value + 1;
    }

    static int cleanUp(Throwable thrown, int result, int argument) {
        System.out.println("clean up " + thrown + " " + result + " " + argument);
        return -result;
    }

    static void show(MethodHandle handle, Object... arguments) {
        try {
            System.out.println(handle + " " + Arrays.deepToString(new Object[] {handle.invokeWithArguments(arguments)}));
        } catch (Throwable thrown) {
            System.out.println(handle + " " + thrown.getClass().getName());
        }
    }

    static void conversions() {
        Object[] values = {true, (byte) -3, 'x', (short) 300, 70001, 1L << 40, 2.5f, -1e20, "text", null};
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class,
                String.class, Integer.class, Number.class, Runnable.class, Object.class, void.class};
        for (int i = 0; i < values.length; i++) {
            for (MethodHandle source : List.of(constant(types[i], values[i]), constant(Object.class, values[i]))) {
                for (Class<?> to : types) {
                    show(explicitCastArguments(source, methodType(to)));
                    try {
                        show(source.asType(methodType(to)));
                    } catch (RuntimeException thrown) {
                        System.out.println(thrown);
                    }
                }
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        conversions();
        Class<?> self = CombinedHandles.class;
        MethodHandle join = lookup().findStatic(self, "join", methodType(String.class, String.class, int.class, long.class));
        MethodHandle trace = lookup().findStatic(self, "trace", methodType(int.class, int.class));
        MethodHandle sum = lookup().findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        MethodHandle divide = lookup().findStatic(Math.class, "floorDiv", methodType(int.class, int.class, int.class));
        MethodHandle isEmpty = lookup().findVirtual(String.class, "isEmpty", methodType(boolean.class));

        show(insertArguments(join, 1, (short) 2, 3), "a");
        show(join.bindTo("b"), 1, 2);
        show(dropArguments(join, 1, double.class, Object.class), "a", 1.0, null, 2, 3);
        show(permuteArguments(sum, methodType(int.class, String.class, int.class), 1, 1), "a", 21);
        show(filterArguments(sum, 0, trace, trace), 1, 10);
        show(filterArguments(sum, 0, trace, filterReturnValue(trace, trace)), 1, 10);
        show(collectArguments(join, 1, sum), "a", 1, 2, 3);
        show(collectArguments(join, 1, dropReturn(trace)), "a", 1, 2, 3);
        show(foldArguments(sum, trace), 4);
        show(foldArguments(join, 1, dropReturn(trace)), "a", 1, 2);
        show(filterReturnValue(dropReturn(trace), constant(char.class, 'c')), 1);
        show(sum.asSpreader(int[].class, 2), (Object) new int[] {1, 2});
        show(sum.asSpreader(int[].class, 2), (Object) new int[3]);
        show(join.asSpreader(1, Object[].class, 2), "a", new Object[] {1, 2});
        show(identity(long[].class).asCollector(long[].class, 2), 1, 2);
        show(identity(String[].class).asVarargsCollector(String[].class), "a", "b", "c");
        show(empty(methodType(double.class, int.class)), 1);
        show(zero(void.class));

        show(arrayConstructor(byte[].class), 2);
        show(arrayLength(String[].class), (Object) new String[3]);
        show(arrayElementGetter(char[].class), new char[] {'a'}, 0);
        show(arrayElementGetter(char[].class), new char[] {'a'}, 1);
        show(arrayElementSetter(Object[].class), new String[1], 0, 1);

        MethodHandle guarded = guardWithTest(isEmpty, dropArguments(constant(String.class, "empty"), 0, String.class), identity(String.class));
        show(guarded, "");
        show(guarded, "full");
        show(catchException(divide, ArithmeticException.class, dropArguments(sum, 0, Exception.class)), 7, 0);
        show(catchException(divide, IllegalStateException.class, dropArguments(sum, 0, Exception.class)), 7, 0);
        show(throwException(int.class, Exception.class), new java.io.IOException());
        MethodType cleanUp = methodType(int.class, Throwable.class, int.class, int.class);
        show(tryFinally(divide, lookup().findStatic(self, "cleanUp", cleanUp)), 8, 2);
        show(tryFinally(divide, lookup().findStatic(self, "cleanUp", cleanUp)), 8, 0);
        for (int index = -1; index < 3; index++) {
            show(tableSwitch(identity(int.class), trace, insertArguments(sum, 0, 100)), index);
        }
        show(countedLoop(identity(int.class), null, dropArguments(sum, 2, int.class)), 5);
        show(iteratedLoop(null, constant(int.class, 100), sum), List.of(1, 2, 3));

        show(exactInvoker(sum.type()), sum, 1, 2);
        show(exactInvoker(sum.type().generic()), sum, 1, 2);
        show(invoker(sum.type().generic()), sum, 1, 2);
        show(spreadInvoker(sum.type().generic(), 1), sum, 1, new Object[] {2});

        for (var site : List.of(new MutableCallSite(sum.type()), new VolatileCallSite(sum))) {
            MethodHandle invoker = site.dynamicInvoker();
            show(invoker, 6, 3);
            site.setTarget(divide);
            show(invoker, 6, 3);
        }
        SwitchPoint point = new SwitchPoint();
        MethodHandle switched = point.guardWithTest(sum, divide);
        show(switched, 6, 3);
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        show(switched, 6, 3);
    }
}
