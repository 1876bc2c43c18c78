package jdk.internal.util;

import java.util.List;
import javaot.patch.Patches;
import javaot.patch.Replace;

@Patches("jdk.internal.util.Preconditions")
final class PreconditionsPatch {
    private PreconditionsPatch() {}

    @Replace(why = "Every program checks bounds, and must not get the formatter and the locales for it.")
    private static String outOfBoundsMessage(String kind, List<? extends Number> values) {
        int count = kind == null || values == null ? 0 : values.size();
        if (count == 2 && kind.equals("checkIndex")) {
            return "Index " + values.get(0).longValue() + " out of bounds for length " + values.get(1).longValue();
        }
        if (count == 3 && (kind.equals("checkFromToIndex") || kind.equals("checkFromIndexSize"))) {
            long from = values.get(0).longValue();
            String end = (kind.equals("checkFromIndexSize") ? from + " + " : "") + values.get(1).longValue();
            return "Range [" + from + ", " + end + ") out of bounds for length " + values.get(2).longValue();
        }
        String details = kind == null || values == null ? kind == null ? "" + values : kind : kind + " " + values;
        return kind == null && values == null ? "Range check failed" : "Range check failed: " + details;
    }
}
