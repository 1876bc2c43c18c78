package java.lang.ref;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import javaot.runtime.Vm;

/** The collector clears references itself, and leaves putting them on their queues to the handler here. */
@Patches("java.lang.ref.Reference")
public final class ReferencePatch {
    @Shadow Object referent;
    @Shadow private static Object processPendingLock;
    @Shadow private static boolean processPendingActive;

    private ReferencePatch() {}

    @Shadow
    private static native void waitForReferencePendingList();

    @Shadow
    private native void enqueueFromPending();

    @Implement
    private boolean refersTo0(Object object) {
        return referent == object;
    }

    @Implement
    private void clear0() {
        referent = null;
    }

    public static void prepare() {
        Vm.setNullQueue(ReferenceQueue.NULL_QUEUE);
    }

    /** Makes the current OS thread the reference handler. It never returns. */
    public static void runHandler() {
        boolean attached = false;
        while (true) {
            try {
                if (!attached) {
                    ThreadLifePatch.attachSystemDaemon("Reference Handler");
                    attached = true;
                }
                processPendingReferences();
            } catch (OutOfMemoryError e) {
                // Wait for a collection that does better.
                waitForReferencePendingList();
            }
        }
    }

    @Replace(why = "The collector hands references over one by one, not as a linked list.")
    private static void processPendingReferences() {
        setActive(true);
        try {
            for (Reference<?> reference; (reference = Vm.takePendingReference()) != null; ) {
                if (reference instanceof jdk.internal.ref.Cleaner cleaner) {
                    cleaner.clean();
                } else {
                    ((ReferencePatch) (Object) reference).enqueueFromPending();
                }
            }
        } finally {
            setActive(false);
        }
        waitForReferencePendingList();
    }

    private static void setActive(boolean active) {
        synchronized (processPendingLock) {
            processPendingActive = active;
            processPendingLock.notifyAll();
        }
    }
}
