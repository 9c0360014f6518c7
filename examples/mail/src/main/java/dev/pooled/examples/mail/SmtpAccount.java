package dev.pooled.examples.mail;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.util.Properties;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Where to send mail, and as whom. */
public final class SmtpAccount {
    // The pool aborts its own calls, but a holder's send is the holder's to bound.
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(10);

    private final String host;
    private final int port;
    private final @Nullable String user;
    private final @Nullable String password;
    private final Properties settings = new Properties();
    private final Session session;

    /** Describes an account. The user and password are null for a server that needs no login. */
    public SmtpAccount(
            String host, int port, Tls tls, @Nullable String user, @Nullable String password, InternetAddress from) {
        this(host, port, tls, user, password, from, SOCKET_TIMEOUT);
    }

    SmtpAccount(
            String host,
            int port,
            Tls tls,
            @Nullable String user,
            @Nullable String password,
            InternetAddress from,
            Duration socketTimeout) {
        if (host.isBlank()) {
            throw new IllegalArgumentException("The host must not be blank");
        }
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("The port must be from 1 to 65535, but is " + port);
        }
        if (tls == Tls.NONE && !Tls.isLoopback(host)) {
            throw new IllegalArgumentException("TLS is required, because " + host + " is not a loopback address");
        }
        this.host = host;
        this.port = port;
        this.user = user;
        this.password = password;

        String timeoutMillis = String.valueOf(socketTimeout.toMillis());
        settings.setProperty("mail.from", from.toString());
        settings.setProperty("mail.smtp.connectiontimeout", timeoutMillis);
        settings.setProperty("mail.smtp.timeout", timeoutMillis);
        settings.setProperty("mail.smtp.writetimeout", timeoutMillis);
        settings.setProperty("mail.smtp.ssl.enable", String.valueOf(tls == Tls.IMPLICIT));
        settings.setProperty("mail.smtp.starttls.required", String.valueOf(tls == Tls.STARTTLS));
        settings.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        if (Tls.isLoopback(host)) {
            settings.setProperty("mail.smtp.localhost", "localhost"); // spares each connection a DNS lookup
        }
        this.session = Session.getInstance(settings);
    }

    /** Writes a plain-text message from this account. Its {@code Message-ID} stays the same across retries. */
    public MimeMessage compose(InternetAddress to, String subject, String text) throws MessagingException {
        var message = new MimeMessage(session);
        message.setFrom();
        message.setRecipient(MimeMessage.RecipientType.TO, to);
        message.setSubject(subject, "UTF-8");
        message.setText(text, "UTF-8");
        message.saveChanges();
        return message;
    }

    String host() {
        return host;
    }

    int port() {
        return port;
    }

    @Nullable
    String user() {
        return user;
    }

    @Nullable
    String password() {
        return password;
    }

    /** Returns a session whose connections get their sockets from this factory. TLS is layered on top. */
    Session session(SocketFactory sockets) {
        var own = new Properties();
        own.putAll(settings);
        own.put("mail.smtp.socketFactory", sockets);
        own.setProperty("mail.smtp.socketFactory.fallback", "false");
        return Session.getInstance(own);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
