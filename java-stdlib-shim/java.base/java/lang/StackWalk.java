package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Spliterator;
import java.util.function.Consumer;
import javaot.runtime.Frames;

/** One walk over the current thread's frames, from the caller of the {@code StackWalker} outwards. */
final class StackWalk implements Spliterator<StackWalker.StackFrame>, AutoCloseable {
    private final StackWalker walker;
    private final Thread thread = Thread.currentThread();
    private final Frames frames = new Frames(Frames.capture(Integer.MAX_VALUE));
    private boolean closed;

    StackWalk(StackWalker walker) {
        this.walker = walker;
    }

    static Class<?> callerOfCaller() {
        Frames frames = new Frames(Frames.capture(Integer.MAX_VALUE));
        if (!advance(frames, false, false) || !advance(frames, false, false)) {
            throw new IllegalCallerException("no caller frame");
        }
        return frames.holder();
    }

    private static boolean advance(Frames frames, boolean showHidden, boolean showReflection) {
        while (showHidden ? frames.advance() : frames.advanceToVisible()) {
            Class<?> holder = frames.holder();
            boolean isWalker = holder == Frames.class || holder == StackWalk.class || holder == StackWalker.class;
            boolean isReflection = holder == Method.class || holder == Constructor.class
                    || jdk.internal.reflect.MethodAccessor.class.isAssignableFrom(holder)
                    || jdk.internal.reflect.ConstructorAccessor.class.isAssignableFrom(holder);
            if (!isWalker && (showHidden || showReflection || !isReflection)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean tryAdvance(Consumer<? super StackWalker.StackFrame> action) {
        if (thread != Thread.currentThread()) {
            throw new IllegalStateException("Invalid thread walking this stack stream: "
                    + Thread.currentThread().getName() + " " + thread.getName());
        } else if (closed) {
            throw new IllegalStateException("This stack stream is not valid for walking.");
        }
        boolean found = advance(frames, walker.hasOption(StackWalker.Option.SHOW_HIDDEN_FRAMES),
                walker.hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES));
        if (found) {
            action.accept(new WalkedFrame(walker, frames.pin()));
        }
        return found;
    }

    @Override
    public Spliterator<StackWalker.StackFrame> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Integer.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return ORDERED | IMMUTABLE;
    }

    @Override
    public void close() {
        closed = true;
    }
}
