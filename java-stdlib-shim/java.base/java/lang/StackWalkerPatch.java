package java.lang;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Walks a captured trace. The JDK's own walker is built around HotSpot's batches and method handles. */
@Patches("java.lang.StackWalker")
final class StackWalkerPatch {
    private static final String CAPTURED = "Frames come from a captured trace.";

    private StackWalkerPatch() {}

    @Replace(why = CAPTURED)
    <T> T walk(Function<? super Stream<StackWalker.StackFrame>, ? extends T> function) {
        Objects.requireNonNull(function);
        try (StackWalk walk = new StackWalk((StackWalker) (Object) this)) {
            return function.apply(StreamSupport.stream(walk, false));
        }
    }

    @Replace(why = CAPTURED)
    void forEach(Consumer<? super StackWalker.StackFrame> action) {
        Objects.requireNonNull(action);
        new StackWalk((StackWalker) (Object) this).forEachRemaining(action);
    }

    @Replace(why = CAPTURED)
    Class<?> getCallerClass() {
        if (!((StackWalker) (Object) this).retainClassRef) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        return StackWalk.callerOfCaller();
    }
}
