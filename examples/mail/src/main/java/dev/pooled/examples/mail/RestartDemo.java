package dev.pooled.examples.mail;

import dev.pooled.PoolStats;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends mail from many threads to the embedded server, restarts it half way, and then times the pool. */
final class RestartDemo {
    static final int MESSAGES = 4_000;
    static final int TIMED_MESSAGES = 1_000;

    private static final int THREADS = 32;
    private static final int PROGRESS_STEP = MESSAGES / 8;
    private static final long OUTAGE_MILLIS = 300;

    private final EmbeddedServer server;
    private final SmtpAccount account;
    private final PrintWriter out;

    RestartDemo(EmbeddedServer server, PrintWriter out) throws MessagingException {
        this.server = server;
        this.account = server.account();
        this.out = out;
    }

    void run() throws Exception {
        out.printf("Sending %,d messages from %d threads to GreenMail on %s%n", MESSAGES, THREADS, account);
        try (var pool = new ReadPoolMailTransportPool(new MailTransportFactory(account))) {
            var mailer = new Mailer(pool);
            resendIfLost(mailer, sendAcrossRestart(mailer));
            report(pool);

            out.printf("%nSpeed over %,d more messages each, on loopback without TLS:%n", TIMED_MESSAGES);
            time("Pooled", mailer::send);
            time("A connection per message", this::sendOnNewConnection);
        }
    }

    /** Returns the messages that the restart left unconfirmed. */
    private Queue<MimeMessage> sendAcrossRestart(Mailer mailer) throws Exception {
        var unconfirmed = new ConcurrentLinkedQueue<MimeMessage>();
        var sent = new AtomicInteger();
        sendAll("Message", MESSAGES, message -> {
            try {
                mailer.send(message);
            } catch (UnconfirmedDeliveryException cutOff) {
                unconfirmed.add(message);
            }
            int count = sent.incrementAndGet();
            if (count % PROGRESS_STEP == 0) {
                out.printf("  %,5d sent, %2d connections opened%n", count, server.connectionsOpened());
            }
            if (count == MESSAGES / 2) {
                out.printf("  Restarting the server: every connection is cut%n");
                server.stop();
                Thread.sleep(OUTAGE_MILLIS);
                server.start();
            }
        });
        return unconfirmed;
    }

    /** Only the receiving side knows what became of an unconfirmed message. A blind retry would send some twice. */
    private void resendIfLost(Mailer mailer, Queue<MimeMessage> unconfirmed) throws Exception {
        Set<String> arrived = new HashSet<>(server.receivedSubjects());
        int lost = 0;
        for (MimeMessage message : unconfirmed) {
            if (!arrived.contains(message.getSubject())) {
                mailer.send(message);
                lost++;
            }
        }
        out.printf(
                "  %d cut off unconfirmed: %d found in the mailbox, %d sent again%n",
                unconfirmed.size(), unconfirmed.size() - lost, lost);
    }

    private void report(ReadPoolMailTransportPool pool) throws MessagingException {
        List<String> received = server.receivedSubjects();
        int delivered = new HashSet<>(received).size();
        PoolStats stats = pool.stats();
        out.printf("%nDelivered:    %,d of %,d, %d duplicates%n", delivered, MESSAGES, received.size() - delivered);
        out.printf("Connections:  %,d opened%n", server.connectionsOpened());
        out.printf(
                "Pool:         %d allocated, %d available, %d leased, %d queued%n",
                stats.allocated(), stats.available(), stats.leased(), stats.queued());
        out.printf(
                "              %,d leases, %d failed and retried; %d items created, %d destroyed%n",
                stats.totalLeases(), stats.leaseExceptions(), stats.totalCreated(), stats.totalDestroyed());
        if (delivered != MESSAGES || received.size() != MESSAGES) {
            throw new IllegalStateException("Not every message arrived exactly once");
        }
    }

    private void sendOnNewConnection(MimeMessage message) throws MessagingException {
        try (var transport = new MailTransport(account)) {
            transport.connect();
            transport.send(message);
        }
    }

    private void time(String label, Sender sender) throws Exception {
        int connectionsBefore = server.connectionsOpened();
        long start = System.nanoTime();
        sendAll(label, TIMED_MESSAGES, sender);
        double seconds = (System.nanoTime() - start) / 1e9;
        out.printf(
                "  %-24s %,7.0f messages/s, %,d new connections%n",
                label, TIMED_MESSAGES / seconds, server.connectionsOpened() - connectionsBefore);
    }

    private void sendAll(String subject, int count, Sender sender) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            var sends = new ArrayList<Future<?>>();
            for (int number = 1; number <= count; number++) {
                String numbered = subject + " " + number;
                Callable<?> send = () -> {
                    sender.send(account.compose(EmbeddedServer.mailbox(), numbered, "Hello from Pooled."));
                    return null;
                };
                sends.add(threads.submit(send));
            }
            for (Future<?> send : sends) {
                send.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private interface Sender {
        void send(MimeMessage message) throws Exception;
    }
}
