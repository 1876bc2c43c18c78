// options: -Djava.locale.providers=SPI,CLDR
import java.text.DecimalFormatSymbols;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.util.Locale;

public class LocaleProviders {
    static final Locale INVENTED = Locale.of("qq");

    public static class Symbols extends DecimalFormatSymbolsProvider {
        @Override
        public Locale[] getAvailableLocales() {
            return new Locale[] {INVENTED};
        }

        @Override
        public DecimalFormatSymbols getInstance(Locale locale) {
            DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.US);
            symbols.setDecimalSeparator('@');
            return symbols;
        }
    }

    public static void main(String[] args) {
        System.out.println(String.format(INVENTED, "%.1f", 1.5) + String.format(Locale.FRANCE, " %.1f", 1.5));
    }
}
