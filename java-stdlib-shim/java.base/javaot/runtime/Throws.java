package javaot.runtime;

import javaot.patch.SetAtRunTime;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;

/** What compiled code calls when one of its checks fails. No method returns, and the messages are HotSpot's. */
public final class Throws {
    /** For when not even an error can be allocated. */
    @SetAtRunTime(why = "The build cannot capture a stack.")
    private static OutOfMemoryError spareError;

    private Throws() {}

    @Hidden
    static void prepare() {
        spareError = new OutOfMemoryError("Java heap space");
    }

    @Hidden
    @DontInline
    public static void nullPointer() {
        throw new NullPointerException();
    }

    @Hidden
    @DontInline
    public static void arrayIndex(int index, int length) {
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }

    @Hidden
    @DontInline
    public static void divisionByZero() {
        throw new ArithmeticException("/ by zero");
    }

    @Hidden
    @DontInline
    public static void classCast(Object object, Class<?> target) {
        Class<?> actual = object.getClass();
        String from = actual.getName();
        String to = target.getName();
        String places = actual.getModule() == target.getModule()
                ? from + " and " + to + " are in " + home(actual)
                : from + " is in " + home(actual) + "; " + to + " is in " + home(target);
        throw new ClassCastException("class " + from + " cannot be cast to class " + to + " (" + places + ")");
    }

    private static String home(Class<?> type) {
        String module = type.getModule().getName();
        ClassLoader loader = type.getClassLoader();
        return (module == null ? "unnamed module" : "module " + module)
                + " of loader '" + (loader == null ? "bootstrap" : loader.getName()) + "'";
    }

    @Hidden
    @DontInline
    public static void arrayStore(Object element) {
        throw new ArrayStoreException(element.getClass().getName());
    }

    @Hidden
    @DontInline
    public static void negativeArraySize(int length) {
        throw new NegativeArraySizeException(Integer.toString(length));
    }

    @Hidden
    @DontInline
    public static void outOfMemory() {
        boolean isTooLong = wasArrayTooLong();
        reportOutOfMemory(isTooLong);
        String message = isTooLong ? "Requested array size exceeds VM limit" : "Java heap space";
        if (setMakingError(true)) {
            throw spareError;
        }
        try {
            throw new OutOfMemoryError(message);
        } finally {
            setMakingError(false);
        }
    }

    /** Runs in the stack's reserve. The runtime also fails a stack check after an access to a truncated file. */
    @Hidden
    @DontInline
    public static void stackOverflow() {
        try {
            if (takeMemoryFault()) {
                throw new InternalError("a fault occurred in an unsafe memory access operation");
            }
            throw new StackOverflowError();
        } finally {
            closeStackReserve();
        }
    }

    @Hidden
    @DontInline
    public static void illegalMonitorState() {
        throw new IllegalMonitorStateException("current thread is not owner");
    }

    @Hidden
    @DontInline
    public static void notAnImplementer(Object receiver, Class<?> required) {
        throw new IncompatibleClassChangeError("Class " + receiver.getClass().getName()
                + " does not implement the requested interface " + required.getName());
    }

    private static native boolean wasArrayTooLong();

    /** Sets a flag of the current thread, and returns its previous value. */
    private static native boolean setMakingError(boolean making);

    private static native void closeStackReserve();

    /** Dumps the heap or ends the process, if the options say so. */
    private static native void reportOutOfMemory(boolean isTooLong);

    private static native boolean takeMemoryFault();
}
