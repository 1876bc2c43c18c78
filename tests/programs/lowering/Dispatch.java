// options: -XX:GCStressInterval=3

/** Virtual, interface, default and super calls, and arguments that overflow the registers. */
public class Dispatch {
    interface Named {
        String name();

        default String title() {
            return decorate(name());
        }

        private String decorate(String text) {
            return "<" + text + ">";
        }
    }

    interface Formal extends Named {
        @Override
        default String title() {
            return "Dr " + Named.super.title();
        }
    }

    interface Wide {
        String join(byte a, double b, Object c, long d, float e, char f, Object g, short h, int i, Object j, double k,
            double l, double m, double n, double o, double p, double q, float r, boolean s, Object t);
    }

    interface Unimplemented {
        int size();
    }

    abstract static class Animal implements Named {
        int legs() {
            return 4;
        }

        @Override
        public String toString() {
            return title() + legs();
        }
    }

    static class Cat extends Animal {
        @Override
        public String name() {
            return "cat";
        }
    }

    static class Lion extends Cat implements Formal {
        @Override
        public String toString() {
            return super.toString() + "!";
        }
    }

    static class Bird extends Animal implements Wide {
        @Override
        public String name() {
            return "bird";
        }

        @Override
        int legs() {
            return 2;
        }

        @Override
        public String join(byte a, double b, Object c, long d, float e, char f, Object g, short h, int i, Object j,
                double k, double l, double m, double n, double o, double p, double q, float r, boolean s, Object t) {
            return "" + a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t;
        }
    }

    static Unimplemented nothing;

    public static void main(String[] args) {
        Animal[] animals = {new Cat(), new Lion(), new Bird()};
        for (Animal animal : animals) {
            Named named = animal;
            Object object = animal;
            System.out.println(named.title() + animal.title() + animal.name() + animal.legs() + object.toString());
        }
        Wide failing = (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t) -> {
            throw new IllegalStateException(t + " " + r);
        };
        for (Wide wide : new Wide[] {new Bird(), failing, new Bird()}) {
            Object kept = new Lion();
            try {
                System.out.println(wide.join((byte) -1, 2, kept, -4, 5, '6', new Cat(), (short) -8, 9, null, 11, 12, 13,
                    14, 15, 16, 17, 18, true, new Bird()));
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage() + kept);
            }
        }
        try {
            System.out.println(nothing.size());
        } catch (NullPointerException e) {
            System.out.println("no receiver");
        }
    }
}
