// The collector's log has HotSpot's format, with the decorators that the option asks for.
// options: -Xlog:gc:file=plain.log -Xlog:gc:dated.log:pid,time,uptimemillis -Xmx32m
import java.io.FileInputStream;
import java.io.IOException;

public class CollectionLog {
    static volatile Object sink;

    /** The last line that has the text, with each number as a single 9. */
    static String shapeOf(String file, String text) throws IOException {
        try (FileInputStream input = new FileInputStream(file)) {
            String log = new String(input.readAllBytes());
            int found = log.lastIndexOf(text);
            StringBuilder shape = new StringBuilder();
            for (int i = log.lastIndexOf('\n', found) + 1; log.charAt(i) != '\n'; i++) {
                if (!Character.isDigit(log.charAt(i))) {
                    shape.append(log.charAt(i));
                } else if (!Character.isDigit(log.charAt(i + 1))) {
                    shape.append('9');
                }
            }
            return shape.toString();
        }
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 2000; i++) {
            sink = new byte[30_000];
        }
        System.gc();
        System.out.println(shapeOf("plain.log", "Young (Allocation"));
        System.out.println(shapeOf("plain.log", "System.gc"));
        System.out.println(shapeOf("dated.log", "System.gc"));
    }
}
