import java.util.ArrayList;
import java.util.List;

/** Initialisers that could tell when they run must run on first use. */
public class InitializationOrder {
    static class State {
        static int count = 1;
        static final int[] TABLE = {1, 2, 3};
        static final List<String> REGISTRY = new ArrayList<>();
    }

    static class Copies {
        static final int COUNT = State.count;
        static final int FIRST = State.TABLE[0];
    }

    static class Registers {
        static {
            State.REGISTRY.add("registered");
        }
    }

    static class Chicken {
        static final int AGE = Egg.AGE + 1;
    }

    static class Egg {
        static final int AGE = Chicken.AGE + 10;
    }

    static class Fails {
        static final int VALUE = Integer.parseInt("none");
    }

    static class Constants {
        static final Object KEY = new Object();
        static final int HASH = KEY.hashCode();
        static final String JOINED = new StringBuilder("lite").append("ral").toString().intern();
        static final double SINE = Math.sin(1e10) + Math.pow(1.1, 77.7);
        static final Integer BOX = 100;
    }

    static class Private {
        private static final int[] TABLE = {1, 2};

        static int first() {
            return TABLE[0];
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        ((int[]) Private.class.getDeclaredField("TABLE").get(null))[0] = 5;
        System.out.println(Private.first());

        State.count = 2;
        State.TABLE[0] = 7;
        System.out.println(Copies.COUNT + " " + Copies.FIRST + " " + State.REGISTRY);
        new Registers();
        System.out.println(State.REGISTRY);
        System.out.println(args.length > 0 ? Chicken.AGE + " " + Egg.AGE : Egg.AGE + " " + Chicken.AGE);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(Fails.VALUE);
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
        System.out.println(Constants.HASH == Constants.KEY.hashCode());
        System.out.println(Constants.JOINED == "literal");
        System.out.println(Constants.SINE == Math.sin(1e10 + args.length) + Math.pow(1.1 + args.length, 77.7));
        System.out.println(Constants.BOX == Integer.valueOf(100 + args.length));
    }
}
