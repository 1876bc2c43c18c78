package jdk.internal.misc;

import javaot.runtime.Vm;

/** Passes the signals that arrive to their Java handlers. */
final class SignalDispatcher implements Runnable {
    @Override
    public void run() {
        while (true) {
            int number = Vm.awaitSignal();
            try {
                synchronized (Signal.class) {
                    SignalPatch.dispatch(number);
                }
            } catch (OutOfMemoryError noThread) {
                // This signal is lost, but the next may fare better.
            }
        }
    }
}
