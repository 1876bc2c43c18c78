// standalone
// options: -Duser.language=de -Duser.country=CH
import java.util.Locale;

/** Formats with none of the locale providers within reach. */
public class PlainFormats {
    public static void main(String[] args) throws Exception {
        System.out.printf("%,d %,.2f %s %S %x%n", 1234567, -9876.543, Locale.getDefault(), "straße", 255);
        String[][] names = {{"en", "US"}, {"fr", "FR"}, {"ar", "EG"}, {"hi", "IN"}, {"zh", "TW"}, {"sr", "RS"},
            {"de", "US"}, {"pt", ""}, {"fa", "IR"}, {"xx", "YY"}, {"", "DE"}, {"no", "NO"}, {"iw", "IL"}};
        for (String[] name : names) {
            Locale locale = Locale.of(name[0], name[1]);
            System.out.println(String.format(locale, "%,d|%,015.3f|%e|%(,d|%,d", 123456789L, 1234.5, 0.25, -1000, 999));
        }
        System.out.println(String.format((Locale) null, "%,010d", 12345));
        for (double value : new double[] {0, -0.0, 1, -0.1, 3 * Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN}) {
            System.out.printf("%s %a %.3a%n", Double.toHexString(value), value, value);
        }
        System.out.println("ΟΔΟΣ ΣΑΣ Σ ΑΣ.Α ΑΣ1".toLowerCase(Locale.ROOT));
        System.out.println(new String("é".getBytes("utf8"), "latin1") + "é".getBytes("UTF-16").length);
    }
}
