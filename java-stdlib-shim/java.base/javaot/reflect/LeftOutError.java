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
        throw new LeftOutError("The initialiser of a class", "CLASS");
    }
}
