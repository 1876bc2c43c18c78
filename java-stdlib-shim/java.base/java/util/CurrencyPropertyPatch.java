package java.util;

import javaot.patch.Patches;
import javaot.patch.Replace;

/** Every number format can come here, so it must not bring in logging. */
@Patches("java.util.Currency$CurrencyProperty")
final class CurrencyPropertyPatch {
    /** Tells of a fault in the user's file of currencies. */
    @Replace(why = "The original logs.")
    private static void info(String message, Throwable cause) {
        System.err.println("INFO: " + message + (cause == null ? "" : ": " + cause));
    }
}
