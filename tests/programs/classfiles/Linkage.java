// prepare: rewrite.ChangedClasses

import other.Library;

/** Code that was compiled against classes that have changed since, and selection across packages. */
public class Linkage {
    static class Gone {}
    static class Orphan extends Gone {}

    interface Shape {
        int sides();
    }

    interface First {
        default int value() {
            return 1;
        }
    }

    interface Second {
        default int renamedToValue() {
            return 2;
        }
    }

    static class Both implements First, Second {}

    static class Square implements Shape {
        public int sides() {
            return 4;
        }
    }

    static class Unfinished implements Shape {
        public int sides() {
            return 0;
        }
    }

    static class Former extends Square implements Runnable {
        public void run() {}
    }

    /** Its {@code hidden} overrides nothing, and its {@code widened} overrides by way of {@code Library.Open}. */
    static class Foreign extends Library.Open {
        String hidden() {
            return "foreign";
        }

        @Override
        public String widened() {
            return "foreign";
        }
    }

    static class Failing {
        static int value = 1 / Library.zero();
    }

    static Object attempt(int which, Shape[] shapes) {
        return switch (which) {
            case 0 -> new Gone();
            case 1 -> new Orphan();
            case 2 -> Library.removedField;
            case 3 -> Library.removedMethod();
            case 4 -> Library.privateField;
            case 5 -> Library.privateMethod();
            case 6 -> Library.instanceField;
            case 7 -> Library.instanceMethod();
            case 8 -> Library.finalField = 1;
            case 9 -> new Library.Abstract();
            case 10 -> shapes[0].sides();
            case 11 -> shapes[1].sides();
            case 12 -> new Both().value();
            case 13 -> {
                Runnable former = new Former();
                former.run();
                yield "ran";
            }
            case 14, 15 -> Failing.value;
            case 16 -> Library.describe(new Foreign()) + Library.describe(new Library.Open()) + new Foreign().hidden();
            default -> Library.unimplemented();
        };
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Square(), new Unfinished()};
        for (int which = 0; which < 18; which++) {
            try {
                System.out.println(which + " " + attempt(which, shapes));
            } catch (LinkageError e) {
                System.out.println(which + " " + e.getClass().getName());
            }
        }
    }
}
