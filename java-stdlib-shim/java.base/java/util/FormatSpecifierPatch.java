package java.util;

import javaot.library.Gates;
import javaot.library.NumberSymbols;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Keeps {@code NumberFormat} and the calendars out of programs that only format text and numbers. */
@Patches("java.util.Formatter$FormatSpecifier")
final class FormatSpecifierPatch {
    @Original("printDateTime")
    private native void printDate(Formatter formatter, Object argument, Locale locale);

    @Replace(why = "Calendars and time zones are needed only if a format can ask for them.")
    private void printDateTime(Formatter formatter, Object argument, Locale locale) {
        if (Gates.dateConversions instanceof Gates.DateConversions) {
            printDate(formatter, argument, locale);
        } else {
            throw new InternalError("the compiler found no format with a date conversion");
        }
    }

    /** Appends the ASCII number that starts at {@code offset}, in the locale's digits and separators. */
    @Replace(why = "The original asks a NumberFormat for the size of a group.")
    private StringBuilder localizedMagnitude(
            Formatter formatter, StringBuilder to, CharSequence number, int offset, int flags, int width, Locale locale) {
        NumberSymbols symbols = NumberSymbols.of(locale);
        StringBuilder out = to == null ? new StringBuilder() : to;
        int start = out.length();
        int point = offset;
        while (point < number.length() && number.charAt(point) != '.') {
            point++;
        }
        int groupSize = (flags & Formatter.Flags.GROUP) == 0 ? 0 : symbols.groupSize;
        for (int i = offset; i < number.length(); i++) {
            if (groupSize > 0 && i > offset && i < point && (point - i) % groupSize == 0) {
                out.append(symbols.groupSeparator);
            }
            out.append(i == point ? symbols.decimalSeparator : (char) (number.charAt(i) - '0' + symbols.zero));
        }
        if ((flags & Formatter.Flags.ZERO_PAD) != 0 && out.length() < width) {
            out.insert(start, String.valueOf(symbols.zero).repeat(width - out.length()));
        }
        return out;
    }
}
