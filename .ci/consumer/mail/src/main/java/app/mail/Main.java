package app.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends messages from many threads through two generated pools to a server on loopback. */
public final class Main {
    private static final Set<String> DELIVERED = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger CONNECTIONS = new AtomicInteger();

    private Main() {}

    public static void main(String[] args) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            threads.submit(() -> accept(server, threads));
            var factory = new MailTransportFactory((InetSocketAddress) server.getLocalSocketAddress());
            try (var read = new ReadPoolMailTransportPool(factory);
                    var write = new WritePoolMailTransportPool(factory)) {
                List<Future<?>> sends = new ArrayList<>();
                for (int i = 0; i < 50; i++) {
                    int number = i;
                    sends.add(threads.submit(() -> {
                        try (ReadPoolMailTransportClient mail = read.client()) {
                            mail.send("read " + number);
                        }
                        write.run(transport -> transport.send("write " + number));
                        return null;
                    }));
                }
                for (Future<?> send : sends) {
                    send.get();
                }
            }
        } finally {
            threads.shutdown();
        }
        System.out.println(DELIVERED.size() + " delivered over " + CONNECTIONS + " connections");
    }

    /** Ends when the server socket closes. */
    private static Void accept(ServerSocket server, ExecutorService threads) throws IOException {
        while (true) {
            Socket connection = server.accept();
            CONNECTIONS.incrementAndGet();
            threads.execute(() -> serve(connection));
        }
    }

    private static void serve(Socket connection) {
        try (connection) {
            var messages = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
            for (String message = messages.readLine(); message != null; message = messages.readLine()) {
                DELIVERED.add(message);
                connection.getOutputStream().write("OK\n".getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
