package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Copies;
import javaot.runtime.Monitors;
import javaot.runtime.Threads;
import javaot.runtime.Throws;

@Patches("java.lang.Object")
final class ObjectPatch {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private ObjectPatch() {}

    @Implement
    @Override
    protected Object clone() throws CloneNotSupportedException {
        Object self = this;
        if (!(self instanceof Cloneable)) {
            throw new CloneNotSupportedException(getClass().getName());
        }
        return Copies.shallowCopy(this);
    }

    @Implement(name = "notify")
    void notifyOne() {
        if (!Monitors.wake(this, 1)) {
            Throws.illegalMonitorState();
        }
    }

    @Implement(name = "notifyAll")
    void notifyEvery() {
        if (!Monitors.wake(this, Integer.MAX_VALUE)) {
            Throws.illegalMonitorState();
        }
    }

    @Implement
    private void wait0(long milliseconds) throws InterruptedException {
        if (!Monitors.isHeld(this)) {
            Throws.illegalMonitorState();
        }
        boolean endless = milliseconds == 0 || milliseconds > Long.MAX_VALUE / NANOS_PER_MILLI;
        long nanoseconds = endless ? -1 : milliseconds * NANOS_PER_MILLI;
        Threads.forgetInterrupt();
        // A thread that is both notified and interrupted returns normally, so that the notification is not lost.
        if (!Thread.currentThread().interrupted && Monitors.await(this, nanoseconds)) {
            return;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
