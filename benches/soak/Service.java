import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** A store of documents on Jetty 9, for {@link Soak}. It listens on a free port of 127.0.0.1, and prints that port. */
public final class Service {
    private Service() {}

    @SuppressWarnings("serial")
    private static final class Documents extends HttpServlet {
        private final Map<String, byte[]> byPath = new ConcurrentHashMap<>();

        @Override
        protected void doPut(HttpServletRequest request, HttpServletResponse response) throws IOException {
            byPath.put(request.getPathInfo(), request.getInputStream().readAllBytes());
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            byte[] document = byPath.get(request.getPathInfo());
            response.setContentType(request.getParameter("type"));
            response.setContentLength(document.length);
            response.getOutputStream().write(document);
        }
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server();
        ServerConnector connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new Documents()), "/documents/*");
        server.setHandler(context);
        server.start();
        System.out.println(connector.getLocalPort());
    }
}
