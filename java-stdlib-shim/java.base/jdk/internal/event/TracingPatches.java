package jdk.internal.event;

import javaot.patch.Getter;
import javaot.patch.Patches;

/** Only the flight recorder sets these flags. As constants, they keep its events out of every program. */
final class TracingPatches {
    private static final String NO_RECORDER = "There is no flight recorder.";

    private TracingPatches() {}

    @Patches("java.lang.Throwable")
    static final class OfThrowable {
        @Getter(value = "jfrTracing", why = NO_RECORDER)
        private static boolean isTraced() {
            return false;
        }
    }

    @Patches("java.io.FileInputStream")
    static final class OfFileInputStream {
        @Getter(value = "jfrTracing", why = NO_RECORDER)
        private static boolean isTraced() {
            return false;
        }
    }

    @Patches("java.io.FileOutputStream")
    static final class OfFileOutputStream {
        @Getter(value = "jfrTracing", why = NO_RECORDER)
        private static boolean isTraced() {
            return false;
        }
    }

    @Patches("java.io.RandomAccessFile")
    static final class OfRandomAccessFile {
        @Getter(value = "jfrTracing", why = NO_RECORDER)
        private static boolean isTraced() {
            return false;
        }
    }

    @Patches("sun.nio.ch.FileChannelImpl")
    static final class OfFileChannelImpl {
        @Getter(value = "jfrTracing", why = NO_RECORDER)
        private static boolean isTraced() {
            return false;
        }
    }
}
