package java.lang;

import java.lang.invoke.MethodType;
import javaot.runtime.Frames;

/** A frame as a {@code StackWalker} shows it, which is only as much as its options allow. */
final class WalkedFrame implements StackWalker.StackFrame {
    private final StackWalker walker;
    private final Frames frame;

    WalkedFrame(StackWalker walker, Frames frame) {
        this.walker = walker;
        this.frame = frame;
    }

    private boolean hasMethod() {
        return !walker.hasOption(StackWalker.Option.DROP_METHOD_INFO);
    }

    private Frames method() {
        if (!hasMethod()) {
            throw new UnsupportedOperationException();
        }
        return frame;
    }

    @Override
    public String getClassName() {
        return frame.holder().getName();
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (!walker.retainClassRef) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
        return frame.holder();
    }

    @Override
    public String getMethodName() {
        return method().methodName();
    }

    @Override
    public MethodType getMethodType() {
        return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().getClassLoader());
    }

    @Override
    public String getDescriptor() {
        getDeclaringClass();
        return method().descriptor();
    }

    @Override
    public int getByteCodeIndex() {
        return method().bytecodeIndex();
    }

    @Override
    public String getFileName() {
        return toStackTraceElement().getFileName();
    }

    @Override
    public int getLineNumber() {
        return method().line();
    }

    @Override
    public boolean isNativeMethod() {
        return method().isNative();
    }

    @Override
    public StackTraceElement toStackTraceElement() {
        return StackTraceElementPatch.describe(method());
    }

    @Override
    public String toString() {
        return hasMethod() ? toStackTraceElement().toString() : getClassName() + " ";
    }
}
