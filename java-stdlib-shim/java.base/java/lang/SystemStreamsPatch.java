package java.lang;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import javaot.boot.Encodings;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;

/** The standard streams. */
@Patches("java.lang.System")
public final class SystemStreamsPatch {
    private static final String OPENED_AT_START = "The process opens its own streams.";

    @Shadow @SetAtRunTime(why = OPENED_AT_START) private static InputStream in;
    @Shadow @SetAtRunTime(why = OPENED_AT_START) private static PrintStream out;
    @Shadow @SetAtRunTime(why = OPENED_AT_START) private static PrintStream err;
    @Shadow @SetAtRunTime(why = OPENED_AT_START) private static InputStream initialIn;
    @Shadow @SetAtRunTime(why = OPENED_AT_START) private static PrintStream initialErr;

    private SystemStreamsPatch() {}

    public static void open() {
        in = initialIn = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        out = printingTo(FileDescriptor.out, Encodings.ofStream("stdout.encoding", "sun.stdout.encoding"));
        err = initialErr = printingTo(FileDescriptor.err, Encodings.ofStream("stderr.encoding", "sun.stderr.encoding"));
    }

    private static PrintStream printingTo(FileDescriptor descriptor, Charset charset) {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(descriptor)), true, charset);
    }

    @Implement
    private static void setIn0(InputStream stream) {
        in = stream;
    }

    @Implement
    private static void setOut0(PrintStream stream) {
        out = stream;
    }

    @Implement
    private static void setErr0(PrintStream stream) {
        err = stream;
    }
}
