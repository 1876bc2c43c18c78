public class Concatenation {
    static final class Blank { @Override public String toString() { return null; } }

    static void show(String text) {
        StringBuilder units = new StringBuilder();
        text.chars().forEach(unit -> units.append(unit < 127 && unit > 31 ? (Object) (char) unit : "<" + unit + ">"));
        System.out.println(units);
    }

    public static void main(String[] args) {
        byte b = Byte.MIN_VALUE;
        short s = -300;
        char narrow = '\u00e9';
        char wide = '\u20ac';
        int i = Integer.MIN_VALUE;
        long l = Long.MIN_VALUE;
        float f = 0.1f;
        double d = -1e300;
        boolean z = args.length == 0;
        String none = null;
        String empty = "";
        show(b + "|" + s + narrow + i + "|" + l + f + "|" + d + z + none + new Blank());
        show("a" + wide + i);
        show("\u20ac" + narrow);
        show(i + "\u20ac");
        show("tags \u0001 and \u0002 " + z + " lone \ud800 nul \u0000");
        show(empty + empty);
        System.out.println((empty + "x" == "x") + " " + (none + none));
    }
}
