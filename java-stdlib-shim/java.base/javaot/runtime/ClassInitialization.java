package javaot.runtime;

import javaot.reflect.LeftOutError;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;

/** Initialises classes at run time, as JVMS 5.5 prescribes. One lock serves all classes, and is held only briefly. */
public final class ClassInitialization {
    // The values of `init_state` in the runtime's ABI.
    private static final byte UNINITIALIZED = 0;
    private static final byte IN_PROGRESS = 1;
    private static final byte FAILED = 2;
    public static final byte INITIALIZED = 3;

    private ClassInitialization() {}

    public static boolean isInitialized(Class<?> type) {
        return ((ClassKlassPatch) (Object) type).initState == INITIALIZED;
    }

    @Hidden
    @DontInline
    public static void initialize(Class<?> type) {
        ClassKlassPatch mirror = (ClassKlassPatch) (Object) type;
        if (mirror.initState == INITIALIZED || mirror.initDetail == Thread.currentThread() || !claim(mirror)) {
            return;
        }
        byte outcome = FAILED;
        Throwable summary = null;
        try {
            int initializer = Klasses.initializer(mirror.klass);
            if (initializer != 0) {
                Intrinsics.call(initializer);
            }
            outcome = INITIALIZED;
        } catch (LeftOutError.MissingInitializer missing) {
            String name = ((Class<?>) (Object) mirror).getName();
            summary = new LeftOutError("The initialiser of " + name, name);
            throw (Error) summary;
        } catch (Throwable failure) {
            summary = isConstant(mirror) && failure instanceof Error ? failure : summarize(failure);
            throw failure instanceof Error error ? error : new ExceptionInInitializerError(failure);
        } finally {
            // Stored before any call, which could overflow the stack and leave the class in progress for ever.
            mirror.initDetail = summary;
            mirror.initState = outcome;
            synchronized (ClassInitialization.class) {
                ClassInitialization.class.notifyAll();
            }
        }
    }

    /** Waits for any other thread that is at it, and returns whether it falls to this one. */
    @Hidden
    private static boolean claim(ClassKlassPatch mirror) {
        synchronized (ClassInitialization.class) {
            while (mirror.initState == IN_PROGRESS) {
                Monitors.awaitUninterruptibly(ClassInitialization.class);
            }
            if (mirror.initState == UNINITIALIZED) {
                mirror.initDetail = Thread.currentThread();
                mirror.initState = IN_PROGRESS;
                return true;
            }
        }
        if (mirror.initState == FAILED && isConstant(mirror)) {
            throw (Error) mirror.initDetail;
        } else if (mirror.initState == FAILED) {
            String name = ((Class<?>) (Object) mirror).getName();
            Error error = new NoClassDefFoundError("Could not initialize class " + name);
            error.initCause((Throwable) mirror.initDetail);
            throw error;
        }
        return false;
    }

    /** A hidden class holds a call site or a dynamic constant, which fails with the same error each time (JVMS 5.4.3). */
    private static boolean isConstant(ClassKlassPatch mirror) {
        return Klasses.isHidden(mirror.klass);
    }

    /** What later attempts give as their cause. Unlike the failure itself, it keeps none of the program's objects. */
    @Hidden
    private static Throwable summarize(Throwable failure) {
        ThrowablePatch original = (ThrowablePatch) (Object) failure;
        String message = original.detailMessage == null ? "" : ": " + original.detailMessage;
        Throwable summary = new ExceptionInInitializerError("Exception " + failure.getClass().getName() + message
                + " [in thread \"" + Thread.currentThread().getName() + "\"]");
        ((ThrowablePatch) (Object) summary).backtrace = original.backtrace;
        return summary;
    }
}
