package other;

/** After compilation, its members become what their names say. */
public class Library {
    public static int removedField, privateField, instanceField, finalField;

    public static class Abstract {}

    public static class Open extends Library {
        @Override
        public String widened() {
            return "open";
        }
    }

    public static int removedMethod() {
        return 1;
    }

    public static int privateMethod() {
        return 1;
    }

    public static int instanceMethod() {
        return 1;
    }

    public static int zero() {
        return 0;
    }

    public static native int unimplemented();

    String hidden() {
        return "library";
    }

    String widened() {
        return "library";
    }

    public static String describe(Library library) {
        return library.hidden() + " " + library.widened() + " ";
    }
}
