package javaot.runtime;

import jdk.internal.vm.annotation.Hidden;

/**
 * Captures stacks, and is a cursor over the source frames of one, innermost first.
 *
 * <p>A trace is an {@code int[]} of return addresses. Its first element is none: it is the Klass of the exception that
 * the trace belongs to, or 0.
 */
public final class Frames {
    /** How many frames a stack trace shows, as under HotSpot. */
    public static final int MOST_SHOWN = 1024;
    /** Some more are captured, since hidden frames and the exception's constructors are dropped later. */
    public static final int MOST_CAPTURED = MOST_SHOWN + 64;

    // The bits of `method_flags` in the runtime's ABI.
    private static final int HIDDEN = 1;
    private static final int NATIVE = 2;

    // The order in which `describe` stores a frame's fields.
    private static final int HOLDER = 0;
    private static final int NAME = 1;
    private static final int DESCRIPTOR = 2;
    private static final int FLAGS = 3;
    private static final int LINE = 4;
    private static final int BYTECODE_INDEX = 5;

    private final int[] trace;
    private int[] fields = new int[BYTECODE_INDEX + 1];
    private int index = 1;
    private int inlineDepth;

    /** The cursor starts before the first frame. */
    public Frames(int[] trace) {
        this.trace = trace;
    }

    /** Captures at most so many compiled frames of the current thread. */
    @Hidden
    public static int[] capture(int limit) {
        int[] trace = new int[1 + depth(limit)];
        fill(trace);
        return trace;
    }

    /** Captures the stack of any thread, given its record. Returns null if it is not running. */
    @Hidden
    public static int[] captureOf(Thread thread, long record) {
        int[] trace = new int[1 + MOST_CAPTURED];
        return record != 0 && fillFrom(record, new Object[] {thread, trace}) != 0 ? trace : null;
    }

    /** Moves to the next frame, hidden or not, and returns whether there is one. */
    public boolean advance() {
        for (; index < trace.length; index++, inlineDepth = 0) {
            if (describe(trace[index], inlineDepth++, fields)) {
                return true;
            }
        }
        return false;
    }

    public boolean advanceToVisible() {
        while (advance()) {
            if (!isHidden()) {
                return true;
            }
        }
        return false;
    }

    /** Moves to the first visible frame that is not part of making the trace's exception. */
    public boolean advanceToThrower() {
        boolean found = advanceToVisible();
        while (found && isExceptionMethod("fillInStackTrace")) {
            found = advanceToVisible();
        }
        while (found && isExceptionMethod("<init>")) {
            found = advanceToVisible();
        }
        return found;
    }

    private boolean isExceptionMethod(String name) {
        return trace[0] != 0 && Klasses.isSubtype(trace[0], fields[HOLDER]) && Vm.textIs(fields[NAME], name);
    }

    /** A cursor that stays at the present frame. */
    public Frames pin() {
        Frames pinned = new Frames(new int[1]);
        pinned.fields = fields.clone();
        return pinned;
    }

    /** Where the present frame's call returns to. */
    public int returnAddress() {
        return trace[index];
    }

    public Class<?> holder() {
        return Klasses.mirror(fields[HOLDER]);
    }

    public String methodName() {
        return Vm.textAt(fields[NAME]).intern();
    }

    public String descriptor() {
        return Vm.textAt(fields[DESCRIPTOR]);
    }

    public boolean isHidden() {
        return (fields[FLAGS] & HIDDEN) != 0;
    }

    public boolean isNative() {
        return (fields[FLAGS] & NATIVE) != 0;
    }

    /** As {@code StackTraceElement} has it: -2 in a native method, and -1 if it is unknown. */
    public int line() {
        return isNative() ? -2 : fields[LINE] == 0 ? -1 : fields[LINE];
    }

    public int bytecodeIndex() {
        return isNative() ? -1 : fields[BYTECODE_INDEX];
    }

    private static native int depth(int limit);

    @Hidden
    private static native int fill(int[] trace);

    @Hidden
    private static native int fillFrom(long record, Object[] threadAndTrace);

    private static native boolean describe(int returnAddress, int inlineDepth, int[] fields);
}
