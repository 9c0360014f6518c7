package dev.pooled.servers;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Forwards a loopback port, until it is told to drop every byte as a firewall does. */
public final class SilentProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile int serverPort;

    /** Odd while silent. A connection works only in the even period in which it was made. */
    private final AtomicInteger period = new AtomicInteger();

    public SilentProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Sends new connections to another server, as a name does after a failover. The old ones stay where they are. */
    public void moveTo(int newServerPort) {
        serverPort = newServerPort;
    }

    public void goSilent() {
        period.incrementAndGet();
    }

    /** Lets new connections through. The old ones stay silent. */
    public void heal() {
        period.incrementAndGet();
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            int born = period.get();
            if (born % 2 == 0) {
                forward(client, born);
            }
        }
    }

    private void forward(Socket client, int born) throws IOException {
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            sockets.add(server);
            inBackground(() -> pump(client, server, born));
            inBackground(() -> pump(server, client, born));
        } catch (ConnectException serverIsDown) {
            client.close();
        }
    }

    private void pump(Socket from, Socket to, int born) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[8192];
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
            if (period.get() == born) {
                to.getOutputStream().write(buffer, 0, length);
            }
        }
        if (period.get() == born) {
            to.close();
        }
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void inBackground(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // That is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
