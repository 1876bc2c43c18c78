package sun.nio.fs;

import javaot.os.Errno;
import jdk.internal.misc.Unsafe;

/** Turns the results of system calls into what {@code sun.nio.fs} expects. */
final class UnixCalls {
    private UnixCalls() {}

    static long check(long result) throws UnixException {
        if (result < 0) {
            throw new UnixException((int) -result);
        }
        return result;
    }

    static int check(int result) throws UnixException {
        return (int) check((long) result);
    }

    /** Stops a copy once {@code Cancellable} has set the word at the address, if there is one. */
    static void checkCancelled(long flag) throws UnixException {
        if (flag != 0 && Unsafe.getUnsafe().getIntVolatile(null, flag) != 0) {
            throw new UnixException(Errno.ECANCELED);
        }
    }
}
