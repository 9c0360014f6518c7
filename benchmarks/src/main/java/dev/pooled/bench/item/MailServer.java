package dev.pooled.bench.item;

import com.icegreen.greenmail.store.FolderException;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.annotation.Pooled;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Consumer;

/** GreenMail on a free loopback port, and the factory of connections to it. */
@Pooled
public final class MailServer implements Source<MailServer.Mailer>, AutoCloseable {
    private static final String ADDRESS = "bench@example.com";

    private final GreenMail server;
    private final Session session;

    /** Each request to the server is held up for this long. */
    public MailServer(Duration latency) throws IOException {
        // Without this, Jakarta Mail searches the class path for its provider for every message.
        System.setProperty("jakarta.mail.util.StreamProvider", "org.eclipse.angus.mail.util.MailStreamProvider");
        ServerSetup setup = new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP);
        setup.setServerStartupTimeout(20_000);
        server = new GreenMail(setup);
        server.start();
        server.setUser(ADDRESS, "unused");
        Properties settings = new Properties();
        settings.setProperty("mail.smtp.host", "127.0.0.1");
        settings.setProperty(
                "mail.smtp.port", Integer.toString(SlowLink.to(server.getSmtp().getPort(), latency)));
        settings.setProperty("mail.smtp.connectiontimeout", "10000");
        settings.setProperty("mail.smtp.timeout", "10000");
        // These two keep host name look-ups out of the timing.
        settings.setProperty("mail.smtp.localhost", "localhost");
        settings.setProperty("mail.from", ADDRESS);
        settings.put("mail.smtp.socketFactory", new NoDelaySockets());
        session = Session.getInstance(settings);
    }

    @Override
    public Mailer create() throws MessagingException {
        Transport transport = session.getTransport("smtp");
        transport.connect();
        MimeMessage message = new MimeMessage(session);
        message.setFrom(ADDRESS);
        message.setRecipients(Message.RecipientType.TO, ADDRESS);
        message.setSubject("Benchmark");
        message.setText("One line.");
        message.saveChanges();
        return new Mailer(transport, message);
    }

    /** Angus sends NOOP to answer this. */
    @Override
    public boolean isReady(Mailer mailer) {
        return mailer.transport.isConnected();
    }

    @Override
    public void destroy(Mailer mailer) throws MessagingException {
        mailer.transport.close();
    }

    @Override
    public Pool<Mailer> generatedPool(Consumer<PoolBuilder<Mailer>> customizer) {
        return new MailerPool(this, customizer);
    }

    /** Drops the delivered mail, which GreenMail keeps in memory. */
    public void emptyMailbox() throws FolderException {
        server.purgeEmailFromAllMailboxes();
    }

    @Override
    public void close() {
        server.stop();
    }

    /** One SMTP connection. */
    public static final class Mailer {
        private final Transport transport;
        private final MimeMessage message;

        private Mailer(Transport transport, MimeMessage message) {
            this.transport = transport;
            this.message = message;
        }

        public void send() throws MessagingException {
            transport.sendMessage(message, message.getAllRecipients());
        }
    }
}
