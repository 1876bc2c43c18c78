package javaot.boot;

import jdk.internal.loader.ClassLoaders;

/** Sets up the class library's per-process state, before the program's main method runs. */
public final class Startup {
    private Startup() {}

    public static void run() {
        Thread.currentThread().setContextClassLoader(ClassLoaders.appClassLoader());
        SystemStreamsPatch.open();
    }
}
