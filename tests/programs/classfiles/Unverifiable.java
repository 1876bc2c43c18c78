// prepare: rewrite.BrokenClasses

/** A class that fails verification throws wherever the JVM would link it, and no sooner. None of its code runs. */
public class Unverifiable {
    static class Broken {
        static int field = announce();

        static int announce() {
            System.out.println("initialised");
            return 1;
        }

        /** It is never called, and is changed to return a number as an object. */
        static Object damaged() {
            return null;
        }
    }

    static class Heir extends Broken {}

    static class Plain {
        static int value() {
            return 2;
        }

        static Object damaged() {
            return null;
        }
    }

    static class Absent extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Verifying it needs a class that is deleted. */
    static class Catcher {
        static void run() {
            try {
                System.out.println("ran");
            } catch (Absent e) {
                System.out.println("caught");
            }
        }
    }

    /** It only names that class, which the verifier need not load. */
    static class Mentioner {
        static Object pass(Absent absent) {
            return absent;
        }

        static void run() {
            System.out.println("mentioner ran");
        }
    }

    static void attempt(String what, Runnable action) {
        try {
            action.run();
            System.out.println(what + " worked");
        } catch (LinkageError e) {
            System.out.println(what + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        attempt("literal", () -> System.out.println(Broken.class.getName()));
        attempt("array", () -> System.out.println(new Broken[1].length + " " + ((Object) args instanceof Broken)));
        attempt("by name", () -> {
            try {
                Class.forName("Unverifiable$Plain");
            } catch (ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        });
        for (int i = 0; i < 2; i++) {
            attempt("new", () -> new Broken());
            attempt("field", () -> System.out.println(Broken.field));
            attempt("call", () -> Plain.value());
            attempt("subclass", () -> new Heir());
            attempt("missing catch type", () -> Catcher.run());
        }
        attempt("mention", () -> Mentioner.run());
    }
}
