import static support.Report.attempt;
import static support.Report.show;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import jdk.net.ExtendedSocketOptions;

public class LoopbackSockets {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public static void main(String[] args) throws Exception {
        show("localhost", () -> InetAddress.getAllByName("localhost"));
        NetworkInterface lo = NetworkInterface.getByInetAddress(LOOPBACK);
        show("interface", () -> lo + " " + lo.getIndex() + " " + lo.getMTU() + " " + lo.isUp());
        show("its addresses", lo::getInterfaceAddresses);
        show("by name", () -> lo.equals(NetworkInterface.getByName(lo.getName())));
        show("no such name", () -> NetworkInterface.getByName("?"));
        streams();
        datagrams();
    }

    private static void streams() throws Exception {
        ServerSocket server = new ServerSocket(0, 5, LOOPBACK);
        show("in use", () -> new ServerSocket(server.getLocalPort(), 5, LOOPBACK));
        Socket client = new Socket(LOOPBACK, server.getLocalPort());
        Socket peer = server.accept();
        show("addresses", () -> peer.getInetAddress() + " " + (peer.getPort() == client.getLocalPort()));
        client.setTcpNoDelay(true);
        client.setReceiveBufferSize(20_000);
        client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        show("options", () -> client.getTcpNoDelay() + " " + client.getReceiveBufferSize());
        show("linger", client::getSoLinger);
        show("extended option", () -> client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
        client.getOutputStream().write("ping".getBytes());
        client.shutdownOutput();
        show("received", () -> new String(peer.getInputStream().readAllBytes()));
        client.setSoTimeout(10);
        show("timeout", client.getInputStream()::read);
        client.close();
        peer.close();

        try (Socket victim = new Socket(LOOPBACK, server.getLocalPort())) {
            try (Socket rude = server.accept()) {
                rude.setSoLinger(true, 0);
            }
            show("reset", victim.getInputStream()::read);
            attempt("broken pipe", () -> victim.getOutputStream().write(1));
        }

        Thread blocked = Thread.ofPlatform().start(() -> show("woken", () -> {
            try {
                return server.accept();
            } catch (SocketException closed) {
                return "by close";
            }
        }));
        Thread.sleep(50);
        server.close();
        blocked.join();

        // A socket that is bound and does not listen keeps anyone else from taking the port.
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(LOOPBACK, 0));
            show("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort()));
        }
    }

    private static void datagrams() throws IOException {
        try (DatagramSocket a = new DatagramSocket(0, LOOPBACK); DatagramSocket b = new DatagramSocket(0, LOOPBACK)) {
            a.send(new DatagramPacket("packet".getBytes(), 6, b.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            b.receive(packet);
            show("datagram", () -> new String(packet.getData()) + " " + (packet.getPort() == a.getLocalPort()));
            b.connect(packet.getSocketAddress());
            b.send(packet);
            a.receive(packet);
            b.disconnect();
            show("connected", () -> packet.getLength() + " " + b.isConnected());
        }
    }
}
