package java.lang.ref;

/** A cleaner's queue that holds nothing: the reference handler runs each action as it arrives. */
public final class ImmediateQueue extends ReferenceQueue<Object> {
    private ImmediateQueue() {}

    /** A cleaner that needs no thread of its own. */
    public static Cleaner newCleaner() {
        CleanerPatch cleaner = new CleanerPatch();
        ((jdk.internal.ref.CleanerImplPatch) (Object) ((Cleaner) (Object) cleaner).impl).queue = new ImmediateQueue();
        return (Cleaner) (Object) cleaner;
    }

    @Override
    boolean enqueue(Reference<?> reference) {
        reference.queue = NULL_QUEUE;
        try {
            ((Cleaner.Cleanable) reference).clean();
        } catch (Throwable ignored) {
            // As `Cleaner` specifies.
        }
        return true;
    }
}
