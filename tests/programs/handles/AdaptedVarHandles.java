import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.invoke.WrongMethodTypeException;

/** Variable handles that are exact, adapted, or used as method handles. */
public class AdaptedVarHandles {
    int count;
    final String fixed = "fixed";
    static long total;

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        AdaptedVarHandles holder = new AdaptedVarHandles();
        VarHandle count = lookup.findVarHandle(AdaptedVarHandles.class, "count", int.class);
        VarHandle fixed = lookup.findVarHandle(AdaptedVarHandles.class, "fixed", String.class);
        VarHandle total = lookup.findStaticVarHandle(AdaptedVarHandles.class, "total", long.class);

        System.out.println(count.toMethodHandle(AccessMode.GET_AND_ADD).invoke(holder, 5) + " " + holder.count);
        System.out.println(total.toMethodHandle(AccessMode.COMPARE_AND_SET).invoke(0, 9) + " " + total.get());
        System.out.println(MethodHandles.varHandleInvoker(AccessMode.GET, methodType(Object.class, Object.class)).invoke(count, holder));
        System.out.println(fixed.isAccessModeSupported(AccessMode.GET) + " " + fixed.isAccessModeSupported(AccessMode.SET));
        try {
            fixed.toMethodHandle(AccessMode.SET).invoke(holder, "changed");
        } catch (UnsupportedOperationException expected) {
            System.out.println("read-only");
        }

        VarHandle exact = count.withInvokeExactBehavior();
        System.out.println((int) exact.get(holder));
        try {
            System.out.println((long) exact.get(holder));
        } catch (WrongMethodTypeException expected) {
            System.out.println(expected.getMessage());
        }

        VarHandle asText = MethodHandles.filterValue(MethodHandles.insertCoordinates(count, 0, holder),
                lookup.findStatic(Integer.class, "parseInt", methodType(int.class, String.class)),
                lookup.findStatic(Integer.class, "toString", methodType(String.class, int.class)));
        System.out.println((String) asText.getAndSet("42") + " " + asText.compareAndSet("42", "43") + " " + holder.count);
        VarHandle flipped = MethodHandles.permuteCoordinates(
                MethodHandles.arrayElementVarHandle(double[].class), java.util.List.of(int.class, double[].class), 1, 0);
        System.out.println(flipped.getVolatile(1, new double[] {1.5, 2.5}) + " " + flipped);
    }
}
