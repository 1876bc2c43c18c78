package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import javaot.runtime.Frames;
import javaot.runtime.Klasses;
import javaot.runtime.Vm;

@Patches("java.lang.StackTraceElement")
public final class StackTraceElementPatch {
    // The bits of `format`.
    private static final int OMIT_LOADER = 1;
    private static final int OMIT_VERSION = 2;

    @Shadow private byte format;

    private StackTraceElementPatch() {}

    @Replace(why = "A trace's depth is known only once its inlined frames are decoded.")
    static StackTraceElement[] of(Object backtrace, int depth) {
        return decode((int[]) backtrace);
    }

    /** The elements of a {@code ThreadInfo} show their loaders and their modules' versions. */
    public static StackTraceElement[] decodeInFull(int[] trace) {
        StackTraceElement[] elements = decode(trace);
        for (StackTraceElement element : elements) {
            ((StackTraceElementPatch) (Object) element).format = 0;
        }
        return elements;
    }

    static StackTraceElement[] decode(int[] trace) {
        int count = 0;
        Frames frames = new Frames(trace);
        for (boolean more = frames.advanceToThrower(); more && count < Frames.MOST_SHOWN; count++) {
            more = frames.advanceToVisible();
        }
        StackTraceElement[] elements = new StackTraceElement[count];
        frames = new Frames(trace);
        frames.advanceToThrower();
        for (int i = 0; i < count; i++, frames.advanceToVisible()) {
            elements[i] = describe(frames);
        }
        return elements;
    }

    static StackTraceElement describe(Frames frame) {
        Class<?> holder = frame.holder();
        ClassLoader loader = holder.getClassLoader0();
        Module module = holder.getModule();
        // The only named modules are the JDK's.
        String version = module.isNamed() ? VersionPropsPatch.VERSION_NUMBER : null;
        String file = Vm.textAt(Klasses.sourceFile(Klasses.of(holder)));
        StackTraceElement element = new StackTraceElement(loader == null ? null : loader.getName(), module.getName(),
                version, holder.getName(), frame.methodName(), file, frame.line());
        ((StackTraceElementPatch) (Object) element).format = OMIT_LOADER | OMIT_VERSION;
        return element;
    }
}
