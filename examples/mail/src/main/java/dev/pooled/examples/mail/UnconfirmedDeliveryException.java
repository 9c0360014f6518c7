package dev.pooled.examples.mail;

import jakarta.mail.MessagingException;

/**
 * The connection broke after a whole message was written and before the server answered. SMTP has no way to ask what
 * became of it, so sending it again may deliver it twice.
 */
public final class UnconfirmedDeliveryException extends MessagingException {
    private static final long serialVersionUID = 1L;

    UnconfirmedDeliveryException(MessagingException cause) {
        super("The server never confirmed the message; it may or may not be delivered", cause);
    }
}
