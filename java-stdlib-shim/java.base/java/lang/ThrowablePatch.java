package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;
import javaot.runtime.Frames;
import javaot.runtime.Intrinsics;

@Patches("java.lang.Throwable")
public final class ThrowablePatch {
    /** A trace of {@code Frames}. */
    @Shadow public Object backtrace;

    @Shadow public String detailMessage;

    private ThrowablePatch() {}

    @Implement
    private Throwable fillInStackTrace(int unused) {
        int[] trace = Frames.capture(Frames.MOST_CAPTURED);
        trace[0] = Intrinsics.klassOf(this);
        backtrace = trace;
        return (Throwable) (Object) this;
    }
}
