package dev.pooled.bench.item;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A relay on loopback that holds up each request, so that a local server answers like one across a network. */
final class SlowLink {
    private SlowLink() {}

    /** Returns the port to connect to, which is the server's own if there is no latency. The relay ends with the JVM. */
    static int to(int port, Duration latency) throws IOException {
        if (latency.isZero()) {
            return port;
        }
        ServerSocket front = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        inBackground(front, () -> {
            while (true) {
                Socket client = front.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                inBackground(server, () -> copy(client, server, latency.toNanos()));
                inBackground(client, () -> copy(server, client, 0));
            }
        });
        return front.getLocalPort();
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Closeable closedAtTheEnd, Work work) {
        Thread thread = new Thread(() -> {
            try (closedAtTheEnd) {
                work.run();
            } catch (IOException hungUp) {
                // The other side notices, and a workload that still needed it fails.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static void copy(Socket from, Socket to, long delay) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[8192];
        for (int length = from.getInputStream().read(buffer);
                length >= 0;
                length = from.getInputStream().read(buffer)) {
            LockSupport.parkNanos(delay);
            to.getOutputStream().write(buffer, 0, length);
        }
    }
}
