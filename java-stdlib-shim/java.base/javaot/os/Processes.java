package javaot.os;

/** Starting, watching and signalling processes, by the conventions of {@link Posix}. */
public final class Processes {
    public static final int SIGKILL = 9;
    public static final int SIGTERM = 15;

    private Processes() {}

    /**
     * Starts a program and returns its process id. The arguments, with the program's name first, and the environment
     * are C strings end to end. A null environment or directory means this process's own. The child has the three
     * given descriptors and no others.
     */
    public static native int spawn(
            long arguments, int argumentCount, long environment, int variableCount, long directory,
            int in, int out, int err);

    /** Waits for a child and returns its exit value: the status, or 128 plus the signal that ended it. */
    public static native int await(int pid, boolean reap);
    public static native int kill(int pid, int signal);
    public static native int getpid();
    /** The address of the array of this process's variables. */
    public static native long environ();
    public static native long ticksPerSecond();
}
