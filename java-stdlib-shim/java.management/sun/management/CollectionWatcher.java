package sun.management;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javaot.runtime.PastCollection;

/** The thread that sends the memory beans' notifications. It starts with the first thing that asks for one. */
public final class CollectionWatcher implements Runnable {
    private static CollectionWatcher instance;

    private final List<Consumer<PastCollection>> listeners = new ArrayList<>();
    private int seen = PastCollection.count();

    private CollectionWatcher() {}

    /** The listener hears of each collection from now on, unless so many come at once that some are forgotten. */
    public static synchronized void add(Consumer<PastCollection> listener) {
        if (instance == null) {
            CollectionWatcher watcher = new CollectionWatcher();
            ThreadLifePatch.startSystemDaemon("Notification Thread", watcher);
            instance = watcher;
        }
        instance.listeners.add(listener);
    }

    @Override
    public void run() {
        for (; ; seen++) {
            PastCollection.awaitMoreThan(seen);
            try {
                tell(PastCollection.after(seen));
            } catch (RuntimeException | OutOfMemoryError lost) {
                // The next notification may well get through, and matters most when memory is short.
            }
        }
    }

    private void tell(PastCollection collection) {
        List<Consumer<PastCollection>> audience;
        synchronized (CollectionWatcher.class) {
            audience = new ArrayList<>(listeners);
        }
        for (int i = 0; collection != null && i < audience.size(); i++) {
            audience.get(i).accept(collection);
        }
    }
}
