package javaot.boot;

/** Sets up the class library's per-process state, before the program's main method runs. */
public final class Startup {
    private Startup() {}

    public static void run() {}
}
