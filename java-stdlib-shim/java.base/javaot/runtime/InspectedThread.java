package javaot.runtime;

import java.util.Arrays;
import jdk.internal.vm.annotation.Hidden;

/** What one thread was doing at a moment when all were stopped. */
public final class InspectedThread {
    // The values of `deadlock`.
    public static final int NO_DEADLOCK = 0;
    public static final int DEADLOCK_OF_MONITORS = 2;

    private static final int FIRST_GUESS = 1024;

    public final Thread thread;
    /** The monitor or the blocker that it waits for, or null. */
    public final Object awaited;
    public final Thread owner;
    /** In the bits of {@code VM.toThreadState}. */
    public final int status;
    public final boolean isInNative;
    public final int deadlock;
    public final long blockedCount;
    public final long blockedNanos;
    public final long waitedCount;
    public final long waitedNanos;
    /** As {@link Frames} takes it. */
    public final int[] trace;
    /** Innermost first, each with the index of the stack trace's element that locked it. */
    public final Object[] monitors;
    public final int[] depths;
    public final Object[] synchronizers;

    private InspectedThread(Findings in) {
        thread = (Thread) in.object();
        awaited = in.object();
        owner = (Thread) in.object();
        status = (int) in.number();
        isInNative = in.number() != 0;
        deadlock = (int) in.number();
        blockedCount = in.number();
        blockedNanos = in.number();
        waitedCount = in.number();
        waitedNanos = in.number();
        trace = new int[1 + (int) in.number()];
        for (int i = 1; i < trace.length; i++) {
            trace[i] = (int) in.number();
        }
        depths = new int[(int) in.number()];
        for (int i = 0; i < depths.length; i++) {
            depths[i] = (int) in.number();
        }
        monitors = in.objects(depths.length);
        synchronizers = in.objects((int) in.number());
    }

    /**
     * Inspects the threads with these ids, or all for null. Only deadlocks among those are found. Finding the
     * synchronizers that they own takes a walk through the whole heap.
     */
    @Hidden
    public static InspectedThread[] take(long[] ids, boolean withSynchronizers) {
        long[] sorted = ids == null ? null : ids.clone();
        if (sorted != null) {
            Arrays.sort(sorted);
        }
        Findings in = null;
        for (int size = FIRST_GUESS; size != 0; ) {
            in = new Findings(size);
            // Stacks may have grown by the next attempt.
            size = 2 * inspect(new Object[] {sorted, in.numbers, in.objects}, withSynchronizers);
        }
        InspectedThread[] threads = new InspectedThread[(int) in.number()];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new InspectedThread(in);
        }
        return threads;
    }

    /** Returns 0, or the length that the arrays must have. */
    @Hidden
    private static native int inspect(Object[] arrays, boolean withSynchronizers);

    /** Two streams, which the runtime fills. */
    private static final class Findings {
        final long[] numbers;
        final Object[] objects;
        private int numbersRead;
        private int objectsRead;

        Findings(int size) {
            numbers = new long[size];
            objects = new Object[size];
        }

        long number() {
            return numbers[numbersRead++];
        }

        Object object() {
            return objects[objectsRead++];
        }

        Object[] objects(int count) {
            return Arrays.copyOfRange(objects, objectsRead, objectsRead += count);
        }
    }
}
