package dev.pooled.examples.mail;

import jakarta.mail.MessagingException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;

/**
 * Nobody got the message, and a later attempt may succeed: the connection failed, or the server answered with a 4xx
 * code. It is the only failure that is safe and useful to retry.
 */
public final class TemporaryFailureException extends MessagingException {
    private static final long serialVersionUID = 1L;

    /** Jakarta Mail's code for a server that hung up where it should have answered. */
    private static final int NO_REPLY = -1;

    private TemporaryFailureException(MessagingException cause) {
        super(cause.getMessage(), cause);
    }

    /** Wraps the failure if it is temporary, and otherwise returns it. Takes the code of the server's last reply. */
    static MessagingException wrapIfTemporary(MessagingException failure, int lastReply) {
        return isTemporary(failure, lastReply) ? new TemporaryFailureException(failure) : failure;
    }

    private static boolean isTemporary(MessagingException failure, int lastReply) {
        if (failure instanceof UnconfirmedDeliveryException) {
            return false;
        }
        if (failure instanceof SMTPSendFailedException answer) {
            // After a partial send the code is 250, since some recipients have the message.
            return isTemporary(answer.getReturnCode());
        }
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        List<Integer> recipientReplies = causes.stream()
                .filter(SMTPAddressFailedException.class::isInstance)
                .map(refusal -> ((SMTPAddressFailedException) refusal).getReturnCode())
                .toList();
        if (!recipientReplies.isEmpty()) {
            return recipientReplies.stream().allMatch(TemporaryFailureException::isTemporary);
        }
        if (causes.stream().anyMatch(IOException.class::isInstance)) {
            return causes.stream().noneMatch(CertificateException.class::isInstance);
        }
        // The type would not tell: a wrong password and a hang-up at login are both AuthenticationFailedException.
        return isTemporary(lastReply);
    }

    private static boolean isTemporary(int reply) {
        return reply == NO_REPLY || reply / 100 == 4;
    }
}
