import java.text.MessageFormat;
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.MissingResourceException;
import java.util.ResourceBundle;

public class Bundles {
    public static class Units extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"length", "mile"}, {"time", "second"}};
        }
    }

    public static class Units_fr extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"length", "kilometre"}};
        }
    }

    public static void main(String[] args) {
        for (Locale locale : new Locale[] {Locale.ROOT, Locale.GERMANY, Locale.FRANCE}) {
            ResourceBundle words = ResourceBundle.getBundle("words", locale);
            System.out.println(MessageFormat.format(words.getString("greeting"), "Ada") + words.getString("farewell"));
            ResourceBundle units = ResourceBundle.getBundle(Bundles.class.getName() + "$Units", locale);
            System.out.println(units.getLocale() + " " + units.getString("length") + " " + units.getString("time"));
        }
        try {
            ResourceBundle.getBundle("absent", Locale.ITALY);
        } catch (MissingResourceException e) {
            System.out.println(e.getMessage());
        }
    }
}
