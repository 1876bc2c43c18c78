/** Builders that are fused into one concatenation, those that must not be, and appends that grow or widen. */
public class StringChains {
    static final StringBuilder LOG = new StringBuilder();

    static String logged(String text) {
        LOG.append(text).append(';');
        if ("boom".equals(text)) {
            throw new IllegalStateException(text);
        }
        return text;
    }

    static String everyType(String text, char unit, int n) {
        return new StringBuilder("<").append(text).append(unit).append(n).append(Long.MIN_VALUE + n).append(n > 0)
                .append(n / 3f).append(n / 7d).toString();
    }

    static String statements(String text, int n) {
        StringBuilder out = new StringBuilder(4);
        out.append(logged(text));
        out.append(n % 2 == 0 ? "even" : "odd");
        out.append(n);
        return out.toString();
    }

    static String conditional(String text, int n) {
        StringBuilder out = new StringBuilder().append('[');
        if (n > 1) {
            out.append(text);
        }
        return out.append(']').toString();
    }

    static String repeated(char unit, int n) {
        StringBuilder out = new StringBuilder().append(n);
        for (int i = 0; i < n * 9; i++) {
            out.append(i == 20 ? unit : 'x').append(i % 8 == 0 ? "-" : "");
        }
        return out.toString() + out.capacity();
    }

    static String partly(String text) {
        StringBuilder out = new StringBuilder().append('a');
        try {
            out.append('b').append(logged(text)).append('c');
        } catch (IllegalStateException e) {
            LOG.append('!');
        }
        return out.toString();
    }

    static String changedLater(char unit) {
        char[] units = {unit};
        StringBuilder inner = new StringBuilder("i"), out = new StringBuilder().append(1).append(units).append(inner);
        units[0] = '?';
        inner.append('?');
        return out.toString();
    }

    static String escaped(String text) {
        return text.chars().mapToObj(unit -> unit < 128 ? "" + (char) unit : "#" + unit).reduce("", String::concat);
    }

    public static void main(String[] args) {
        String[] texts = {null, "", "caf\u00e9", "\u4e16\u754c", "boom", "a text that is longer than sixteen"};
        char[] units = {'a', '\u00ff', '\u0100', '\ud800'};
        for (int n = 0; n < texts.length; n++) {
            String text = texts[n];
            char unit = units[n % units.length];
            System.out.println(escaped(everyType(text, unit, n) + conditional(text, n) + repeated(unit, n)));
            try {
                System.out.println(escaped(partly(text) + changedLater(unit) + statements(text, n)));
                System.out.println(new StringBuilder(text).append(n).toString().length());
            } catch (IllegalStateException | NullPointerException e) {
                System.out.println(e.getClass().getName());
            }
            System.out.println(new StringBuilder().append(text).toString() == "");
        }
        System.out.println(escaped(LOG.toString()));
    }
}
