import java.text.BreakIterator;
import java.text.Collator;
import java.text.DateFormatSymbols;
import java.text.Normalizer;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.chrono.HijrahDate;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.Calendar;
import java.util.Currency;
import java.util.Locale;

public class Locales {
    public static void main(String[] args) {
        LocalDate day = LocalDate.of(2021, 3, 14);
        for (String tag : "en-US en-GB de-AT ja-JP zh-TW th-TH-u-nu-thai he-IL nb-NO sv-SE xx-DE".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            System.out.println(locale.getDisplayName(locale) + " " + new DateFormatSymbols(locale).getWeekdays()[1]);
            System.out.println(NumberFormat.getCurrencyInstance(locale).format(-1234.5));
            System.out.println(NumberFormat.getCompactNumberInstance(locale, NumberFormat.Style.LONG).format(25000));
            System.out.println(day.format(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(locale)));
            System.out.printf(locale, "%,.1f %tB%n", 12345.6, day);
            System.out.println(Currency.getInstance("CHF").getDisplayName(locale));
            System.out.println(Calendar.getInstance(locale).getFirstDayOfWeek());
            System.out.println(Collator.getInstance(locale).compare("ä", "z"));
            BreakIterator words = BreakIterator.getWordInstance(locale);
            words.setText("การทดลอง two words");
            System.out.println(words.next());
        }
        System.out.println(Locale.getAvailableLocales().length);
        System.out.println(HijrahDate.from(day) + " " + Character.getName(0x20ac));
        System.out.println(Normalizer.normalize("ﬁé", Normalizer.Form.NFKD).length());
    }
}
