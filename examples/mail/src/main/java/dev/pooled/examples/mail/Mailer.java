package dev.pooled.examples.mail;

import dev.pooled.ItemPreparationException;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;

/** Sends through a pool, and rides out a short outage without sending anything twice. Thread-safe. */
public final class Mailer {
    private static final int ATTEMPTS = 10;
    private static final long PAUSE_STEP_MILLIS = 100;

    private final ReadPoolMailTransportPool pool;

    /** Sends through the given pool, which the caller closes. */
    public Mailer(ReadPoolMailTransportPool pool) {
        this.pool = pool;
    }

    /**
     * Sends the message, and tries again only after a {@link TemporaryFailureException}. Any other failure would repeat
     * itself, deliver the message twice, or have the server lock the account.
     *
     * @throws MessagingException as {@link MailTransport#send} does
     * @throws ItemPreparationException if no connection could be made, with the reason as its cause
     */
    public Receipt send(MimeMessage message) throws MessagingException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            // A call that throws retires its connection, so the next attempt gets another.
            try (ReadPoolMailTransportClient mail = pool.client()) {
                return mail.send(message);
            } catch (TemporaryFailureException | ItemPreparationException failure) {
                if (attempt == ATTEMPTS || isRefusedConnection(failure)) {
                    throw failure;
                }
            }
            Thread.sleep(attempt * PAUSE_STEP_MILLIS);
        }
    }

    /** A connection that only overran the pool's timeout is not refused, and has no mail exception as its cause. */
    private static boolean isRefusedConnection(Exception failure) {
        return failure instanceof ItemPreparationException
                && failure.getCause() instanceof MessagingException cause
                && !(cause instanceof TemporaryFailureException);
    }
}
