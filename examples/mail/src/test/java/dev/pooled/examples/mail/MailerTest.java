package dev.pooled.examples.mail;

import static dev.pooled.examples.mail.ScriptedServer.CONNECT;
import static dev.pooled.examples.mail.ScriptedServer.END_OF_MESSAGE;
import static dev.pooled.examples.mail.ScriptedServer.HANG_UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemPreparationException;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.SendFailedException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.Collections;
import org.eclipse.angus.mail.smtp.SMTPMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MailerTest {
    private static final String OTHER = "other@example.com";

    private ScriptedServer server;
    private ReadPoolMailTransportPool pool;
    private Mailer mailer;
    private MimeMessage message;

    @BeforeEach
    void start() throws Exception {
        server = new ScriptedServer(Tls.NONE, null);
        var account =
                new SmtpAccount(EmbeddedServer.HOST, server.port(), Tls.NONE, "me", "secret", EmbeddedServer.mailbox());
        // With no minimum, the pool connects only when the mailer asks.
        pool = new ReadPoolMailTransportPool(
                new MailTransportFactory(account), options -> options.min(0).max(1));
        mailer = new Mailer(pool);
        message = account.compose(EmbeddedServer.mailbox(), "Hello", "Once.");
    }

    @AfterEach
    void stop() throws Exception {
        pool.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"EHLO", "AUTH", "MAIL", "RCPT", "DATA"})
    void aConnectionLostBeforeTheMessageIsWrittenIsRiddenOut(String command) throws Exception {
        server.failOnce(command, HANG_UP);

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived(command)).isEqualTo(2);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @Test
    void aConnectionLostWhileIdleIsRiddenOut() throws Exception {
        pool.lease().release();
        server.failOnce("NOOP", HANG_UP);

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived(CONNECT)).isEqualTo(2);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"550 no such user", "552 mailbox full", "451 try later"})
    void aMessageThatReachedSomeRecipientsIsNeverSentAgain(String refusal) throws Exception {
        InternetAddress mailbox = EmbeddedServer.mailbox();
        var partial = new SMTPMessage(message);
        partial.setSendPartial(true);
        partial.addRecipients(RecipientType.TO, OTHER);
        server.failOnce("RCPT TO:<" + OTHER + ">", refusal);

        assertThatThrownBy(() -> mailer.send(partial))
                .isInstanceOfSatisfying(
                        SendFailedException.class,
                        failure -> assertThat(failure.getValidSentAddresses()).containsExactly(mailbox));
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @Test
    void oneRecipientWhoMustWaitDelaysTheMessageForAll() throws Exception {
        message.addRecipients(RecipientType.TO, OTHER);
        server.failOnce("RCPT", "451 try later");

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived("RCPT")).isEqualTo(4);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @Test
    void oneRecipientWhoIsRefusedForGoodEndsIt() throws Exception {
        message.addRecipients(RecipientType.TO, OTHER);
        server.failOnce("RCPT", "552 mailbox full");
        server.failOnce("RCPT TO:<" + OTHER + ">", "451 try later");

        assertThatThrownBy(() -> mailer.send(message)).isInstanceOf(SendFailedException.class);
        assertThat(timesReceived("MAIL")).isOne();
    }

    @Test
    void aMessageWithoutRecipientsIsTriedOnce() throws Exception {
        message.removeHeader("To");

        assertThatThrownBy(() -> mailer.send(message)).hasMessage("No recipient addresses");
        assertThat(pool.stats().totalLeases()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"AUTH, 535 wrong password", "AUTH, 534 use an app password", CONNECT + ", 554 go away"})
    void aRefusedLoginIsTriedOnce(String command, String refusal) {
        server.failOnce(command, refusal);

        assertThatThrownBy(() -> mailer.send(message))
                .isInstanceOf(ItemPreparationException.class)
                .hasStackTraceContaining(refusal);
        assertThat(timesReceived(command)).isOne();
    }

    @Test
    void aServerWithNoLoginMethodInCommonIsTriedOnce() {
        server.failOnce("EHLO", "250-hello\r\n250 AUTH GSSAPI");

        assertThatThrownBy(() -> mailer.send(message)).hasCauseInstanceOf(AuthenticationFailedException.class);
        assertThat(timesReceived(CONNECT)).isOne();
    }

    @Test
    void aMessageThatTheServerMayHaveTakenIsNeverSentAgain() {
        server.failOnce(END_OF_MESSAGE, HANG_UP);

        assertThatThrownBy(() -> mailer.send(message)).isInstanceOf(UnconfirmedDeliveryException.class);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {CONNECT, "AUTH", "MAIL", "RCPT", "DATA", END_OF_MESSAGE})
    void aTemporaryRefusalIsTriedAgain(String command) throws Exception {
        server.failOnce(command, "451 try later");

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived(command)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAIL", "RCPT", "DATA", END_OF_MESSAGE})
    void aPermanentRefusalIsNot(String command) {
        server.failOnce(command, "550 no");

        assertThatThrownBy(() -> mailer.send(message)).isInstanceOf(SendFailedException.class);
        assertThat(timesReceived(command)).isOne();
    }

    private int timesReceived(String command) {
        return Collections.frequency(server.commands, command);
    }
}
