package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import javaot.runtime.Intrinsics;
import javaot.runtime.Monitors;
import javaot.runtime.Threads;
import jdk.internal.misc.VM;
import jdk.internal.vm.annotation.Hidden;

/** How threads start and end, and the list of those that are alive. */
@Patches("java.lang.Thread")
public final class ThreadLifePatch {
    // JVMTI's bits, as `VM.toThreadState` reads them.
    private static final int NEW = 0;
    private static final int RUNNABLE = 5;
    private static final int TERMINATED = 2;

    @SetAtRunTime(why = "Threads belong to the process.")
    private static ThreadGroup systemGroup;

    @SetAtRunTime(why = "Threads belong to the process.")
    private static ThreadGroup mainGroup;

    // The list of live threads, guarded by the monitor of `Threads.class`.
    @SetAtRunTime(why = "Threads belong to the process.")
    private static ThreadLifePatch newest;

    @SetAtRunTime(why = "Threads belong to the process.")
    private static int userThreads;

    private ThreadLifePatch older;
    private ThreadLifePatch newer;

    /** The address of the runtime's record while the thread is alive. */
    @Shadow public volatile long eetop;

    @Shadow private ThreadFieldsPatch holder;

    private ThreadLifePatch() {}

    @Shadow
    private native void exit();

    private Thread self() {
        return (Thread) (Object) this;
    }

    @SetAtRunTime(why = "Threads belong to the process.")
    public static volatile long started;

    @SetAtRunTime(why = "Threads belong to the process.")
    public static volatile int peak;

    @SetAtRunTime(why = "Threads belong to the process.")
    private static int live;

    public static void resetPeak() {
        synchronized (Threads.class) {
            peak = live;
        }
    }

    public static ThreadLifePatch attachMain() {
        systemGroup = (ThreadGroup) (Object) new ThreadGroupPatch();
        mainGroup = new ThreadGroup(systemGroup, "main", Thread.MAX_PRIORITY, false);
        return attach(mainGroup, "main", Thread.NORM_PRIORITY, false);
    }

    /** For a thread that native code started. A null name gets the next default one. */
    public static void attachForeign(String name, boolean daemon) {
        attach(mainGroup, name != null ? name : Thread.genThreadName(), Thread.NORM_PRIORITY, daemon);
    }

    public static void attachSystemDaemon(String name) {
        attach(systemGroup, name, Thread.MAX_PRIORITY, true);
    }

    /** Gives the current OS thread a {@code Thread}. */
    private static ThreadLifePatch attach(ThreadGroup group, String name, int priority, boolean daemon) {
        // The one constructor that does not need a current thread. It leaves the holder null.
        Thread created = new Thread(name, Thread.NO_INHERIT_THREAD_LOCALS, false);
        ThreadLifePatch thread = (ThreadLifePatch) (Object) created;
        thread.holder = new ThreadFieldsPatch(group, null, 0, priority, daemon);
        thread.eetop = Intrinsics.currentThread();
        Threads.bind(created);
        thread.enlist();
        return thread;
    }

    public static void startSystemDaemon(String name, Runnable task) {
        Thread thread = new Thread(systemGroup, task, name, 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    /** The caller holds this thread's monitor, so it cannot finish before this method does. */
    @Implement
    private void start0() {
        enlist();
        long record = 0;
        try {
            record = Threads.spawn(self(), holder.stackSize);
        } finally {
            if (record == 0) {
                delist(NEW);
            }
        }
        if (record == 0) {
            throw new OutOfMemoryError(
                    "unable to create native thread: possibly out of memory or process/resource limits reached");
        }
        eetop = record;
    }

    /** The whole life of a started thread, run by itself. */
    @Hidden
    public void live() {
        eetop = Intrinsics.currentThread();
        try {
            setNativeName(self().getName());
            self().run();
        } catch (Throwable uncaught) {
            report(uncaught);
        } finally {
            finish();
        }
    }

    @Hidden
    public void report(Throwable uncaught) {
        try {
            self().dispatchUncaughtException(uncaught);
        } catch (Throwable second) {
            System.err.println("\nException: " + second.getClass().getName()
                    + " thrown from the UncaughtExceptionHandler in thread \"" + self().getName() + "\"");
        }
    }

    @Hidden
    public void finish() {
        try {
            exit();
        } catch (Throwable ignored) {
            // The thread ends all the same, as it does under HotSpot.
        }
        synchronized (this) {
            delist(TERMINATED);
            eetop = 0;
            notifyAll();
        }
    }

    /** Waits, as a new thread, until no other is left but daemons. */
    public static void outliveOthers() {
        attach(mainGroup, "DestroyJavaVM", Thread.NORM_PRIORITY, false);
        synchronized (Threads.class) {
            while (userThreads > 1) {
                Monitors.awaitUninterruptibly(Threads.class);
            }
        }
    }

    private void enlist() {
        synchronized (Threads.class) {
            holder.threadStatus = RUNNABLE;
            older = newest;
            if (older != null) {
                older.newer = this;
            }
            newest = this;
            userThreads += holder.daemon ? 0 : 1;
            started++;
            peak = Math.max(peak, ++live);
        }
    }

    private void delist(int status) {
        synchronized (Threads.class) {
            holder.threadStatus = status;
            if (older != null) {
                older.newer = newer;
            }
            if (newer != null) {
                newer.older = older;
            } else {
                newest = older;
            }
            older = newer = null;
            live--;
            if (!holder.daemon && --userThreads == 1) {
                Threads.class.notifyAll();
            }
        }
    }

    @Implement
    private static Thread[] getThreads() {
        return liveThreads(false);
    }

    /** Oldest first. */
    public static Thread[] liveThreads(boolean virtualToo) {
        synchronized (Threads.class) {
            int count = 0;
            for (ThreadLifePatch thread = newest; thread != null; thread = thread.older) {
                count += virtualToo || !thread.self().isVirtual() ? 1 : 0;
            }
            Thread[] threads = new Thread[count];
            for (ThreadLifePatch thread = newest; thread != null; thread = thread.older) {
                if (virtualToo || !thread.self().isVirtual()) {
                    threads[--count] = thread.self();
                }
            }
            return threads;
        }
    }

    @Replace(why = "The runtime keeps a live thread's state in its own record.")
    Thread.State threadState() {
        long record = eetop;
        int status = record == 0 ? NEW : Threads.status(record);
        // If the thread has ended meanwhile, the record may be another's by now.
        return VM.toThreadState(record == 0 || eetop == 0 ? holder.threadStatus : status);
    }

    @Implement
    private void setNativeName(String name) {
        byte[] bytes = new byte[name.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (name.charAt(i) < 0x80 ? name.charAt(i) : '?');
        }
        Threads.setName(bytes);
    }

    /** Priorities do not reach the OS, just as with HotSpot's default policy on Linux. */
    @Implement
    private void setPriority0(int priority) {}
}
