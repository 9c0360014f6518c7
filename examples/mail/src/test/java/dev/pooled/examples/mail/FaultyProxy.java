package dev.pooled.examples.mail;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.internet.AddressException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in front of the embedded server, and makes it crowded or silent. */
final class FaultyProxy implements AutoCloseable {
    private final EmbeddedServer server;
    private final LoopbackServer front;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile int limit = Integer.MAX_VALUE;
    private volatile CountDownLatch silence = new CountDownLatch(0);

    FaultyProxy(EmbeddedServer server) throws IOException {
        this.server = server;
        this.front = new LoopbackServer(this::serve);
    }

    /** Its sockets time out long after any test, so only the pool can end a wait on a silent server. */
    SmtpAccount account() throws AddressException {
        return new SmtpAccount(
                EmbeddedServer.HOST,
                front.port(),
                Tls.NONE,
                EmbeddedServer.USER,
                EmbeddedServer.PASSWORD,
                EmbeddedServer.mailbox(),
                Duration.ofHours(1));
    }

    void limitConnections(int most) {
        limit = most;
    }

    int refused() {
        return refused.get();
    }

    /** Goes on accepting, but passes nothing on, over old connections or new ones. */
    void fallSilent() {
        silence = new CountDownLatch(1);
    }

    /** Ends the silence for everyone, like a paused process that resumes. */
    void resume() {
        silence.countDown();
    }

    /** Leaves whoever is waiting for an answer waiting for ever, like a failover to another machine. */
    void failOver() {
        silence = new CountDownLatch(0);
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        try {
            if (open.incrementAndGet() > limit) {
                refused.incrementAndGet();
                client.getOutputStream().write("421 Too many connections\r\n".getBytes(US_ASCII));
                return;
            }
            var upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
            front.serveInBackground(upstream, requests -> copy(client, requests));
            copy(upstream, client);
        } finally {
            open.decrementAndGet();
        }
    }

    private void copy(Socket from, Socket to) throws IOException, InterruptedException {
        var buffer = new byte[8192];
        int length;
        while ((length = from.getInputStream().read(buffer)) >= 0) {
            silence.await();
            to.getOutputStream().write(buffer, 0, length);
        }
    }

    @Override
    public void close() throws IOException {
        front.close();
    }
}
