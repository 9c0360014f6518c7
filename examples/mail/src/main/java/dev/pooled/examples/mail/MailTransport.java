package dev.pooled.examples.mail;

import jakarta.mail.Address;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.smtp.SMTPTransport;

/** One SMTP connection: slow to open, and good for one message at a time. */
public final class MailTransport implements AutoCloseable {
    // Jakarta Mail blocks, so it stays off the common pool. The size of the pool bounds these threads.
    private static final Executor NEW_THREAD = task -> new Thread(task, "mail-sender").start();

    private final SmtpAccount account;
    private final AbortableSockets sockets = new AbortableSockets();
    private final SMTPTransport smtp;

    /** Makes a transport that is not connected yet. */
    public MailTransport(SmtpAccount account) {
        this.account = account;
        this.smtp = new DoubtReportingTransport(account.session(sockets));
    }

    /**
     * Connects, starts TLS if the account asks for it, and logs in.
     *
     * @throws TemporaryFailureException if a later attempt may succeed
     */
    public void connect() throws MessagingException {
        try {
            smtp.connect(account.host(), account.port(), account.user(), account.password());
        } catch (MessagingException failure) {
            throw TemporaryFailureException.wrapIfTemporary(failure, smtp.getLastReturnCode());
        }
    }

    /** Says whether this is connected and the server answers NOOP. */
    public boolean isConnected() {
        return smtp.isConnected();
    }

    /**
     * Sends the message to its recipients.
     *
     * @throws TemporaryFailureException if nobody got it, and a later attempt may succeed
     * @throws UnconfirmedDeliveryException if the server may have taken it
     * @throws jakarta.mail.SendFailedException if the server refused it, or some recipients. After a partial send,
     *     {@code getValidSentAddresses()} lists those who got it.
     */
    public Receipt send(MimeMessage message) throws MessagingException {
        Address[] recipients = message.getAllRecipients();
        try {
            smtp.sendMessage(message, recipients);
        } catch (MessagingException failure) {
            throw TemporaryFailureException.wrapIfTemporary(failure, smtp.getLastReturnCode());
        }
        return new Receipt(message.getMessageID(), smtp.getLastServerResponse().strip());
    }

    /** Like {@link #send}, on another thread. */
    public CompletableFuture<Receipt> sendAsync(MimeMessage message) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return send(message);
                    } catch (MessagingException failure) {
                        throw new CompletionException(failure);
                    }
                },
                NEW_THREAD);
    }

    /** Cuts the connection from any thread. {@link #close} would wait for the lock of a call that hangs. */
    void abort() throws IOException {
        sockets.close();
    }

    @Override
    public void close() {
        try {
            smtp.close();
        } catch (MessagingException serverAlreadyGone) {
            // Only the QUIT was lost: the socket is closed either way.
        }
    }

    @Override
    public String toString() {
        return "MailTransport to " + account;
    }

    /** Tells a message that the server refused from one that it may have taken. */
    private static final class DoubtReportingTransport extends SMTPTransport {
        DoubtReportingTransport(Session session) {
            super(session, null);
        }

        /** Writes the final dot, which commits the message, and reads the answer. */
        @Override
        protected void finishData() throws IOException, MessagingException {
            try {
                super.finishData();
            } catch (MessagingException failure) {
                boolean refused = failure instanceof SMTPSendFailedException answer && answer.getReturnCode() >= 400;
                throw refused ? failure : new UnconfirmedDeliveryException(failure);
            }
        }
    }
}
