import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.CharBuffer;
import java.util.Arrays;
import support.Tally;

/** Searches, comparisons and recodings of strings in both codings, with one odd letter at each place. */
public class TextSpans {
    static void examine(String plain, int place, char odd) {
        char[] letters = plain.toCharArray();
        letters[place] = odd;
        String text = new String(letters), around = text.substring(Math.max(place - 3, 0), Math.min(place + 2, letters.length));
        StringBuilder wide = new StringBuilder("\u20ac").append(text);
        int[] results = {
            text.hashCode(), text.compareTo(plain), plain.substring(0, place).compareTo(text), text.equals(plain) ? 1 : 0,
            text.equals(wide.substring(1)) ? 1 : 0, text.indexOf(odd), text.indexOf(odd, 3), text.indexOf(odd, 0, place),
            text.indexOf(odd + 0x10000), text.indexOf(around), text.indexOf(around, place), plain.indexOf(around),
            wide.indexOf(around), wide.indexOf("cde", place), text.indexOf("axc"), text.indexOf(text.substring(place)),
            text.startsWith(plain.substring(1), 1) ? 1 : 0, Arrays.hashCode(text.toCharArray()),
            Arrays.hashCode(text.getBytes(UTF_8)), Arrays.hashCode(text.getBytes(ISO_8859_1)),
            new String(text.getBytes(UTF_8), UTF_8).hashCode(), US_ASCII.encode(CharBuffer.wrap(letters)).hashCode(),
            ISO_8859_1.encode(CharBuffer.wrap(letters)).hashCode(), UTF_8.encode(CharBuffer.wrap(letters)).hashCode(),
        };
        for (int result : results) Tally.add(result);
    }

    public static void main(String[] args) {
        for (int length : new int[] {1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 63, 64, 65, 127, 128, 200, 300_000}) {
            for (String alphabet : new String[] {"abcdefg", "abcde\u4e2d"}) {
                String plain = alphabet.repeat(length).substring(0, length);
                for (int place = length - 1; place >= 0; place -= length > 200 ? length : 1) {
                    for (char odd : new char[] {0, 0x80, 0x100}) examine(plain, place, odd);
                }
            }
            Tally.print("length " + length);
        }
        Tally.printFailure(() -> new String(new char[40], 30, 20));
        Tally.printFailure(() -> "\u20ac".repeat(40).indexOf("x", 30, 50));
    }
}
