package java.lang;

import java.text.BreakIterator;
import java.util.Locale;
import javaot.library.EmbeddedFiles;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import sun.text.RuleBasedBreakIterator;

/** Every change of case can come here, so it must not bring in the locale providers. */
@Patches("java.lang.ConditionalSpecialCasing")
final class FinalSigmaPatch {
    @Shadow private static native boolean isCased(int codePoint);

    /** Whether the character is the last cased letter of its word, and not the only one. */
    @Replace(why = "Words with a sigma end alike in every locale.")
    private static boolean isFinalCased(String text, int index, Locale locale) {
        String rules = "modules/java.base/sun/text/resources/WordBreakIteratorData";
        BreakIterator words = new RuleBasedBreakIterator(rules, EmbeddedFiles.read(rules));
        words.setText(text);
        int start = words.isBoundary(index) ? index : words.preceding(index);
        return hasCased(text, start, index) && !hasCased(text, index + 1, words.following(index));
    }

    private static boolean hasCased(String text, int start, int end) {
        for (int i = start; i < end; i += Character.charCount(text.codePointAt(i))) {
            if (isCased(text.codePointAt(i))) {
                return true;
            }
        }
        return false;
    }
}
