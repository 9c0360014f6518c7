package dev.pooled.examples.mail;

import com.icegreen.greenmail.Managers;
import com.icegreen.greenmail.server.ProtocolHandler;
import com.icegreen.greenmail.smtp.SmtpHandler;
import com.icegreen.greenmail.smtp.SmtpServer;
import com.icegreen.greenmail.store.StoredMessage;
import com.icegreen.greenmail.user.UserException;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** GreenMail on a free loopback port, with one account whose mailbox survives a restart. */
final class EmbeddedServer implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final String USER = "demo@example.com";
    static final String PASSWORD = "demo";

    private static final long START_TIMEOUT_MILLIS = 30_000;

    private final Managers storage = new Managers();
    private final AtomicInteger connectionsOpened = new AtomicInteger();
    private final Map<ProtocolHandler, CompletableFuture<Void>> sessionEnds = new ConcurrentHashMap<>();
    private final OpenConnections connections = new OpenConnections();
    private final int port;
    private volatile Listener listener;

    EmbeddedServer() throws UserException, InterruptedException {
        storage.getUserManager().createUser(USER, USER, PASSWORD);
        listener = listen(0);
        port = listener.getPort();
    }

    static InternetAddress mailbox() throws AddressException {
        return new InternetAddress(USER);
    }

    SmtpAccount account() throws AddressException {
        return new SmtpAccount(HOST, port, Tls.NONE, USER, PASSWORD, mailbox());
    }

    /** Adds a login. */
    Tenant addTenant(String address, String password) throws UserException {
        storage.getUserManager().createUser(address, address, password);
        return new Tenant(HOST, port, Tls.NONE, address, password);
    }

    OpenConnections connections() {
        return connections;
    }

    int port() {
        return port;
    }

    int connectionsOpened() {
        return connectionsOpened.get();
    }

    /** Returns the subject of every message in the mailbox, in order of arrival. */
    List<String> receivedSubjects() throws MessagingException {
        var subjects = new ArrayList<String>();
        for (StoredMessage stored : storage.getImapHostManager().getAllMessages()) {
            subjects.add(stored.getMimeMessage().getSubject());
        }
        return subjects;
    }

    /** Cuts every connection, even in the middle of a message. Nothing reaches the mailbox after this returns. */
    void stop() {
        listener.stopService();
        sessionEnds.forEach((session, end) -> {
            session.close();
            end.join();
        });
    }

    /** Undoes {@link #stop}, on the same port. */
    void start() throws InterruptedException {
        listener = listen(port);
    }

    @Override
    public void close() {
        stop();
    }

    private Listener listen(int onPort) throws InterruptedException {
        var started = new Listener(onPort);
        started.startService();
        if (!started.waitTillRunning(START_TIMEOUT_MILLIS)) {
            throw new IllegalStateException("The embedded server could not listen on " + HOST + ":" + onPort);
        }
        return started;
    }

    private final class Listener extends SmtpServer {
        Listener(int onPort) {
            super(new ServerSetup(onPort, HOST, ServerSetup.PROTOCOL_SMTP), storage);
        }

        @Override
        protected void handleClientSocket(Socket socket) throws SocketException {
            // GreenMail writes its EHLO reply line by line. Nagle's algorithm would stall every new connection on
            // that, and flatter the pool.
            socket.setTcpNoDelay(true);
            connectionsOpened.incrementAndGet();
            super.handleClientSocket(socket);
        }

        @Override
        protected ProtocolHandler createProtocolHandler(Socket client) {
            var end = new CompletableFuture<Void>();
            OpenConnections.Connection counted = connections.open();
            var session = new SmtpHandler(counted, storage.getSmtpManager(), client) {
                @Override
                public void run() {
                    try {
                        super.run();
                    } finally {
                        connections.close(counted);
                        sessionEnds.remove(this);
                        end.complete(null);
                    }
                }
            };
            sessionEnds.put(session, end);
            return session;
        }
    }
}
