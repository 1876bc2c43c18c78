import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts a {@link Service}, loads it, and prints its throughput, latency and memory for each period. It ends with an
 * exception at the first answer that is wrong or missing.
 *
 * <p>Arguments: periods, seconds in each, the most requests a second or 0 for no limit, and the service's command.
 */
public final class Soak {
    private static final int CONNECTIONS = 8;
    /** For each connection. A document is replaced again and again, so the live data is steady but keeps dying. */
    private static final int DOCUMENTS = 2000;
    private static final int LARGEST_DOCUMENT = 2000;
    private static final int REQUESTS_PER_CONNECTION = 2000;
    private static final int PATIENCE_MILLISECONDS = 10_000;

    /** How many requests took each number of microseconds. The last counts all slower ones too. */
    private static final AtomicLongArray LATENCIES = new AtomicLongArray(1_000_000);

    private final SplittableRandom random;
    private final long nanosBetweenRequests;
    private long nextRequest = System.nanoTime();

    private Soak(int seed, int rate) {
        random = new SplittableRandom(seed);
        nanosBetweenRequests = rate == 0 ? 0 : 1_000_000_000L * CONNECTIONS / rate;
    }

    public static void main(String[] args) throws Exception {
        int periods = Integer.parseInt(args[0]);
        int seconds = Integer.parseInt(args[1]);
        int rate = Integer.parseInt(args[2]);
        var command = new ProcessBuilder(Arrays.copyOfRange(args, 3, args.length));
        Process service = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            int port = Integer.parseInt(service.inputReader().readLine());
            var failure = new CompletableFuture<Void>();
            for (int i = 0; i < CONNECTIONS; i++) {
                int client = i;
                Thread.ofPlatform().daemon().start(() -> {
                    try {
                        new Soak(client, rate).load(port, "/documents/" + client + "-");
                    } catch (IOException | RuntimeException e) {
                        failure.completeExceptionally(e);
                    }
                });
            }
            System.out.println("Seconds  Requests/s  Median us  99% us  Longest us  RSS MB");
            for (int period = 1; period <= periods; period++) {
                failure.copy().completeOnTimeout(null, seconds, TimeUnit.SECONDS).join();
                report(period * seconds, seconds, service);
            }
        } finally {
            service.destroy();
        }
    }

    private static void report(int elapsed, int seconds, Process service) throws IOException {
        long[] upTo = new long[LATENCIES.length()];
        Arrays.setAll(upTo, micros -> LATENCIES.getAndSet(micros, 0));
        Arrays.parallelPrefix(upTo, Long::sum);
        String status = Files.readString(Path.of("/proc/" + service.pid() + "/status"));
        int kilobytes = Integer.parseInt(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
        System.out.printf("%7d %11d %10d %7d %11d %7d%n", elapsed, upTo[upTo.length - 1] / seconds, quantile(upTo, 0.5),
                quantile(upTo, 0.99), quantile(upTo, 1), kilobytes / 1024);
    }

    private static int quantile(long[] upTo, double share) {
        int micros = 0;
        while (upTo[micros] < share * upTo[upTo.length - 1]) {
            micros++;
        }
        return micros;
    }

    /** Stores documents and reads them back, for ever. */
    private void load(int port, String prefix) throws IOException {
        while (true) {
            try (Socket socket = new Socket("127.0.0.1", port)) {
                socket.setTcpNoDelay(true);
                socket.setSoTimeout(PATIENCE_MILLISECONDS);
                InputStream in = new BufferedInputStream(socket.getInputStream());
                for (int i = 0; i < REQUESTS_PER_CONNECTION; i += 2) {
                    String path = prefix + random.nextInt(DOCUMENTS);
                    byte[] document = new byte[random.nextInt(LARGEST_DOCUMENT)];
                    random.nextBytes(document);
                    exchange(socket, in, "PUT " + path, document);
                    if (!Arrays.equals(document, exchange(socket, in, "GET " + path + "?type=image/png", new byte[0]))) {
                        throw new IOException(path + " came back changed");
                    }
                }
            }
        }
    }

    /** Returns the answer's body. */
    private byte[] exchange(Socket socket, InputStream in, String request, byte[] body) throws IOException {
        String head = request + " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: " + body.length + "\r\n\r\n";
        byte[] message = (head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
        nextRequest += nanosBetweenRequests;
        LockSupport.parkNanos(nextRequest - System.nanoTime());

        long start = System.nanoTime();
        socket.getOutputStream().write(message);
        String status = readLine(in);
        if (!status.startsWith("HTTP/1.1 200")) {
            throw new IOException(request + " got " + status);
        }
        int length = -1;
        for (String header; !(header = readLine(in)).isEmpty(); ) {
            length = header.startsWith("Content-Length: ") ? Integer.parseInt(header.split(" ")[1]) : length;
        }
        byte[] answer = in.readNBytes(length);
        LATENCIES.incrementAndGet((int) Math.min((System.nanoTime() - start) / 1000, LATENCIES.length() - 1));
        return answer;
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new EOFException("the service closed a connection");
            }
        }
        return line.toString().strip();
    }
}
