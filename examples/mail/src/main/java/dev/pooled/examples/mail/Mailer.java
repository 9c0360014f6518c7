package dev.pooled.examples.mail;

import dev.pooled.ItemPreparationException;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.internet.MimeMessage;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;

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
     * Sends the message, trying again only while it is certain that the server has not taken it.
     *
     * @throws UnconfirmedDeliveryException if the server may have taken it
     */
    public Receipt send(MimeMessage message) throws MessagingException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            // A call that throws retires its connection, so the next attempt gets another.
            try (ReadPoolMailTransportClient mail = pool.client()) {
                return mail.send(message);
            } catch (MessagingException | ItemPreparationException failure) {
                if (attempt == ATTEMPTS || failure instanceof UnconfirmedDeliveryException || isRefusal(failure)) {
                    throw failure;
                }
            }
            Thread.sleep(attempt * PAUSE_STEP_MILLIS);
        }
    }

    /** Says whether the server turned down the message or a recipient for good, with a 5xx reply. */
    private static boolean isRefusal(Exception failure) {
        if (failure instanceof SMTPSendFailedException answer) {
            return answer.getReturnCode() >= 500;
        }
        return failure instanceof SendFailedException unsent
                && unsent.getInvalidAddresses() != null
                && unsent.getInvalidAddresses().length > 0;
    }
}
