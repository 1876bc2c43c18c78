// A program's own signal handler runs, and SIGTERM runs the shutdown hooks.
// exit: 143
import java.util.concurrent.Semaphore;
import sun.misc.Signal;

public class Signals {
    public static void main(String[] args) throws InterruptedException {
        Semaphore handled = new Semaphore(0);
        Signal.handle(new Signal("USR1"), signal -> handled.release());
        Signal.raise(new Signal("USR1"));
        Signal.raise(new Signal("USR1"));
        handled.acquire(2);
        for (String name : new String[] {"KILL", "SEGV", "NONE"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        handled.acquire();
    }
}
