package javaot.reflect;

import jdk.internal.vm.annotation.Hidden;

/** The program reached by reflection for something that exists, but that the build did not keep. */
public final class LeftOutError extends LinkageError {
    private static final long serialVersionUID = 1L;

    public LeftOutError(String what, String className) {
        super(what + " was left out of this executable; build it with --keep " + className);
    }

    /** Stands in for the initialiser of a class that no code initialises. */
    @Hidden
    static void initializer() {
        throw new MissingInitializer();
    }

    /** One stand-in serves every class, so whoever called it makes the error that names the class. */
    public static final class MissingInitializer extends Error {
        private static final long serialVersionUID = 1L;

        MissingInitializer() {}
    }
}
