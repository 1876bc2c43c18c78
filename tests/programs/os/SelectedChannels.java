import static support.Report.show;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Future;
import jdk.net.ExtendedSocketOptions;

public class SelectedChannels {
    public static void main(String[] args) throws Exception {
        exchange(StandardProtocolFamily.INET, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        exchange(StandardProtocolFamily.UNIX, UnixDomainSocketAddress.of("socket"));

        Pipe pipe = Pipe.open();
        pipe.sink().write(ByteBuffer.allocate(3));
        show("pipe", () -> pipe.source().read(ByteBuffer.allocate(8)));
        ByteBuffer one = ByteBuffer.allocate(1);
        Thread reader = Thread.ofPlatform().start(() -> show("interrupted", () -> pipe.source().read(one)));
        Thread.sleep(50);
        reader.interrupt();
        reader.join();

        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open();
                AsynchronousSocketChannel client = AsynchronousSocketChannel.open()) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            client.connect(server.getLocalAddress()).get();
            Future<Integer> reading = server.accept().get().read(ByteBuffer.allocate(8));
            client.write(ByteBuffer.allocate(5));
            show("asynchronous", reading::get);
        }
    }

    private static void exchange(ProtocolFamily family, SocketAddress address) throws IOException {
        try (Selector selector = Selector.open();
                ServerSocketChannel server = ServerSocketChannel.open(family).bind(address);
                SocketChannel client = SocketChannel.open(family)) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            show("idle", () -> server.accept() + " " + selector.selectNow() + " " + selector.wakeup().select());
            client.connect(server.getLocalAddress());
            show("acceptable", () -> selector.select(key -> System.out.println(key.isAcceptable())));
            try (SocketChannel peer = server.accept()) {
                peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                ByteBuffer[] buffers = {ByteBuffer.allocate(2), ByteBuffer.allocate(9)};
                show("nothing yet", () -> peer.read(buffers));
                client.write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(4)});
                show("readable", () -> selector.select() + " " + peer.read(buffers));
                if (family == StandardProtocolFamily.UNIX) {
                    show("path", peer::getLocalAddress);
                    show("peer", () -> peer.getOption(ExtendedSocketOptions.SO_PEERCRED));
                }
            }
        }
    }
}
