// prepare: SecureHttp$Keys
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;

public class SecureHttp {
    static final String PASSWORD = "throwaway";

    /** Puts a new self-signed certificate on the class path. */
    public static class Keys {
        public static void main(String[] args) throws Exception {
            String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            System.exit(new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1",
                    "-storepass", PASSWORD, "-keystore", Path.of(args[0], "server.p12").toString()).start().waitFor());
        }
    }

    public static void main(String[] args) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(SecureHttp.class.getResourceAsStream("server.p12"), PASSWORD.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            byte[] body = (exchange.getRequestURI() + " " + Thread.currentThread().isVirtual()).getBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + server.getAddress().getPort() + "/path")).build();
        try (HttpClient trusting = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).sslContext(context).build();
                HttpClient wary = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            HttpResponse<String> response = trusting.send(request, HttpResponse.BodyHandlers.ofString());
            System.out.println(response.body() + " " + response.sslSession().orElseThrow().getProtocol());
            wary.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (SSLHandshakeException untrusted) {
            System.out.println("the system does not trust it");
        } finally {
            server.stop(0);
        }
    }
}
