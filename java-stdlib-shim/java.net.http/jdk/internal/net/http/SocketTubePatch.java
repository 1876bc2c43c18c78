package jdk.internal.net.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import javaot.patch.Original;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/**
 * Closes a race in the JDK's HTTP client. Its selector thread picks the subscriber for a connection's bytes, and only
 * then reads them. If a request takes the connection from the pool and is answered in between, the answer goes to the
 * pool, which closes the connection. The faster a request is sent, the likelier that is.
 */
@Patches("jdk.internal.net.http.SocketTube")
final class SocketTubePatch {
    @Shadow static List<ByteBuffer> NOTHING;
    @Shadow private ReadPublisher readPublisher;

    @Replace(why = "A request is sent once this returns, so no read for the previous subscriber may still be under way.")
    public void subscribe(Flow.Subscriber<? super List<ByteBuffer>> subscriber) {
        queueSubscriber(subscriber);
        synchronized (this) {
            // Only waits for a read that missed the new subscriber.
        }
    }

    @Replace(why = "The bytes are for the subscriber that is waiting, which asks for them once it has taken over.")
    private List<ByteBuffer> readAvailable(BufferSource buffers) throws IOException {
        synchronized (this) {
            return readPublisher.pendingSubscriptions.isEmpty() ? readSocket(buffers) : NOTHING;
        }
    }

    @Original("subscribe")
    private native void queueSubscriber(Flow.Subscriber<? super List<ByteBuffer>> subscriber);

    @Original("readAvailable")
    private native List<ByteBuffer> readSocket(BufferSource buffers) throws IOException;

    @Patches("jdk.internal.net.http.SocketTube$InternalReadPublisher")
    static final class ReadPublisher {
        @Shadow ConcurrentLinkedQueue<?> pendingSubscriptions;
    }

    @Patches("jdk.internal.net.http.SocketTube$BufferSource")
    interface BufferSource {}
}
