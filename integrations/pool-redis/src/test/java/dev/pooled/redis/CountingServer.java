package dev.pooled.redis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts connections. A client sends its number, and the server closes a connection only once it has counted it out. */
final class CountingServer implements AutoCloseable {
    final AtomicInteger most = new AtomicInteger();
    final AtomicIntegerArray byClient = new AtomicIntegerArray(8);

    private final AtomicInteger open = new AtomicInteger();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    CountingServer() throws IOException {
        new Thread(this::serveOne).start();
    }

    int port() {
        return listener.getLocalPort();
    }

    int open() {
        return open.get();
    }

    private void serveOne() {
        try (Socket socket = listener.accept()) {
            new Thread(this::serveOne).start();
            int client = socket.getInputStream().read();
            most.accumulateAndGet(open.incrementAndGet(), Math::max);
            byClient.incrementAndGet(client);
            try {
                socket.getOutputStream().write(client);
                socket.getInputStream().readAllBytes();
            } finally {
                byClient.decrementAndGet(client);
                open.decrementAndGet();
            }
        } catch (IOException closedOrKilled) {
            // Either ends this connection.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
