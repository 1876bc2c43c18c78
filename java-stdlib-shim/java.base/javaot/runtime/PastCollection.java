package javaot.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** One of the few collections that the runtime remembers. */
public final class PastCollection {
    /** How many numbers {@link Statistics#readSpaces} stores. */
    public static final int SIZES = 9;

    // The order in which the runtime stores the facts.
    private static final int IS_FULL = 0;
    private static final int NUMBER = 1;
    private static final int START = 2;
    private static final int END = 3;
    private static final int CAUSE_ADDRESS = 4;
    private static final int CAUSE_LENGTH = 5;
    private static final int BEFORE = 6;
    private static final int AFTER = BEFORE + SIZES;

    private final long[] facts = new long[AFTER + SIZES];

    private PastCollection() {}

    /** The last collection of a kind, or null. */
    public static PastCollection last(boolean full) {
        PastCollection found = new PastCollection();
        return readLast(full, found.facts) ? found : null;
    }

    /** The collection that followed so many others, or null if that is yet to come or forgotten. */
    public static PastCollection after(int earlier) {
        PastCollection found = new PastCollection();
        return readAfter(earlier, found.facts) ? found : null;
    }

    /** How many there have been, of either kind. */
    public static native int count();

    /** Only one thread may wait. */
    public static native void awaitMoreThan(int count);

    public boolean isFull() {
        return facts[IS_FULL] != 0;
    }

    /** Among those of its kind, from 1. */
    public long number() {
        return facts[NUMBER];
    }

    /** In milliseconds since the process started. */
    public long start() {
        return facts[START];
    }

    public long end() {
        return facts[END];
    }

    public String cause() {
        byte[] bytes = new byte[(int) facts[CAUSE_LENGTH]];
        Unsafe.getUnsafe().copyMemory(null, facts[CAUSE_ADDRESS], bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    public long[] sizesBefore() {
        return Arrays.copyOfRange(facts, BEFORE, AFTER);
    }

    public long[] sizesAfter() {
        return Arrays.copyOfRange(facts, AFTER, facts.length);
    }

    private static native boolean readLast(boolean full, long[] facts);

    private static native boolean readAfter(int earlier, long[] facts);
}
