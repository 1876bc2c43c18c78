public class PatternSwitches {
    sealed interface Shape permits Circle, Square, Unit {}
    record Circle(int radius) implements Shape {}
    record Square(int side) implements Shape {}
    enum Unit implements Shape { POINT, LINE { @Override public String toString() { return "line"; } } }

    static String describe(Shape shape) {
        return switch (shape) {
            case null -> "nothing";
            case Circle(int radius) when radius > 9 -> "large circle";
            case Circle circle -> "circle " + circle.radius();
            case Square(int side) -> "square " + side;
            case Unit.POINT -> "point";
            case Unit.LINE -> "line";
        };
    }

    static String unit(Unit unit, boolean plain) {
        return switch (unit) {
            case POINT -> "a point";
            case Unit other when plain -> "plain " + other;
            case Unit other -> "any " + other;
        };
    }

    static String number(Integer value) {
        return switch (value) {
            case 1, 2 -> "small";
            case Integer other when other < 0 -> "negative";
            default -> "large";
        };
    }

    static String letter(Character value) {
        return switch (value) {
            case 'a' -> "first";
            case Character other -> "letter " + other;
        };
    }

    static String text(String value) {
        return switch (value) {
            case "yes" -> "agreed";
            case String other when other.isEmpty() -> "silent";
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Shape shape : new Shape[] {null, new Circle(10), new Circle(1), new Square(2), Unit.POINT, Unit.LINE}) {
            System.out.println(describe(shape));
        }
        System.out.println(unit(Unit.POINT, true) + ", " + unit(Unit.LINE, true) + ", " + unit(Unit.LINE, false));
        System.out.println(number(2) + " " + number(-1) + " " + number(300) + " " + letter('a') + " " + letter('b'));
        System.out.println(text(new String("yes")) + " " + text("") + " " + text("no"));
        try {
            text(null);
        } catch (NullPointerException expected) {
            System.out.println("null");
        }
    }
}
