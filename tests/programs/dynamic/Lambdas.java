import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.*;

public class Lambdas {
    interface Marker {}
    interface Wide { double apply(int value); }
    interface Source<T> { T get(); }
    interface Text { String get(); }
    interface Both extends Source<String>, Text {}

    static class Base { String name() { return "base"; } }

    static class Derived extends Base {
        private final int own = 7;
        @Override String name() { return "derived"; }
        Supplier<String> inherited() { return super::name; }
        IntSupplier secret() { return () -> own; }
    }

    static long twice(long value) { return 2 * value; }

    static Runnable nothing() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        long big = 1L << 40;
        double half = 0.5;
        byte small = -3;
        Supplier<String> captures = () -> big + " " + half + " " + small + " " + args.length;
        System.out.println(captures.get());

        Wide widened = Lambdas::twice;
        Function<Integer, Long> unboxed = Lambdas::twice;
        ToLongFunction<Character> fromCharacter = Lambdas::twice;
        System.out.println(widened.apply(4) + " " + unboxed.apply(5) + " " + fromCharacter.applyAsLong('a'));

        Supplier<List<String>> maker = ArrayList::new;
        IntFunction<int[]> arrays = int[]::new;
        List<String> list = maker.get();
        Consumer<String> dropsResult = list::add;
        dropsResult.accept("kept");
        Function<Base, String> virtual = Base::name;
        Derived derived = new Derived();
        System.out.println(list + " " + arrays.apply(3).length + " " + virtual.apply(derived));
        System.out.println(derived.inherited().get() + " " + derived.secret().getAsInt());

        Both both = () -> "bridged";
        System.out.println(((Source<String>) both).get() + " " + ((Text) both).get());
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable));
        System.out.println((nothing() == nothing()) + " " + (nothing() instanceof Serializable));
        Class<?> type = nothing().getClass();
        System.out.println(type.isHidden() + " " + type.isSynthetic() + " " + type.getName().startsWith("Lambdas$$Lambda/0x"));

        try {
            ((Function) virtual).apply("not a Base");
        } catch (ClassCastException expected) {
            System.out.println("cast");
        }
        try {
            unboxed.apply(null);
        } catch (NullPointerException expected) {
            System.out.println("null");
        }
    }
}
