package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import jdk.internal.math.DoubleConsts;

/** Every use of {@code Formatter} can come here. */
@Patches("java.lang.Double")
final class HexDoublePatch {
    @Replace(why = "The original drops zeros with a regular expression.")
    public static String toHexString(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        long bits = Double.doubleToRawLongBits(value);
        // The added bit keeps the fraction's leading zeros.
        String fraction = Long.toHexString(bits & DoubleConsts.SIGNIF_BIT_MASK | 1L << 52).substring(1);
        int length = fraction.length();
        while (length > 1 && fraction.charAt(length - 1) == '0') {
            length--;
        }
        int exponent = value == 0 ? 0 : Math.max(Math.getExponent(value), Double.MIN_EXPONENT);
        String start = Math.abs(value) < Double.MIN_NORMAL ? "0x0." : "0x1.";
        return (bits < 0 ? "-" : "") + start + fraction.substring(0, length) + "p" + exponent;
    }
}
