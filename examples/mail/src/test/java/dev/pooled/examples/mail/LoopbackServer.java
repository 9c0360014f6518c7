package dev.pooled.examples.mail;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Accepts connections on a free loopback port, and serves each on a thread of its own. */
final class LoopbackServer implements AutoCloseable {
    interface Service {
        void serve(Socket client) throws IOException, InterruptedException;
    }

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    LoopbackServer(Service service) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    serveInBackground(listener.accept(), service);
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Runs the service on another thread, and then closes the socket. */
    void serveInBackground(Socket socket, Service service) {
        sockets.add(socket);
        threads.execute(() -> {
            try (socket) {
                socket.setTcpNoDelay(true);
                service.serve(socket);
            } catch (IOException | InterruptedException hungUp) {
                // Broken connections are what these tests are about.
            } finally {
                sockets.remove(socket);
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }
}
