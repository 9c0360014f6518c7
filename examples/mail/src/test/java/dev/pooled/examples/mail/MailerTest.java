package dev.pooled.examples.mail;

import static dev.pooled.examples.mail.ScriptedServer.END_OF_MESSAGE;
import static dev.pooled.examples.mail.ScriptedServer.HANG_UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.mail.SendFailedException;
import jakarta.mail.internet.MimeMessage;
import java.util.Collections;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MailerTest {
    private ScriptedServer server;
    private ReadPoolMailTransportPool pool;
    private Mailer mailer;
    private MimeMessage message;

    @BeforeEach
    void start() throws Exception {
        server = new ScriptedServer(Tls.NONE, null);
        var account =
                new SmtpAccount(EmbeddedServer.HOST, server.port(), Tls.NONE, null, null, EmbeddedServer.mailbox());
        pool = new ReadPoolMailTransportPool(new MailTransportFactory(account));
        mailer = new Mailer(pool);
        message = account.compose(EmbeddedServer.mailbox(), "Hello", "Once.");
    }

    @AfterEach
    void stop() throws Exception {
        pool.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOOP", "MAIL", "RCPT", "DATA"})
    void aConnectionLostBeforeTheMessageIsWrittenIsRiddenOut(String command) throws Exception {
        server.failOnce(command, HANG_UP);

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived(command)).isGreaterThanOrEqualTo(command.equals("NOOP") ? 1 : 2);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @Test
    void aMessageThatTheServerMayHaveTakenIsNeverSentAgain() {
        server.failOnce(END_OF_MESSAGE, HANG_UP);

        assertThatThrownBy(() -> mailer.send(message)).isInstanceOf(UnconfirmedDeliveryException.class);
        assertThat(timesReceived(END_OF_MESSAGE)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAIL", "RCPT", END_OF_MESSAGE})
    void aTemporaryRefusalIsTriedAgain(String command) throws Exception {
        server.failOnce(command, "451 try later");

        assertThat(mailer.send(message).reply()).isEqualTo("250 OK");
        assertThat(timesReceived(command)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAIL", "RCPT", END_OF_MESSAGE})
    void aPermanentRefusalIsNot(String command) {
        server.failOnce(command, "550 no");

        assertThatThrownBy(() -> mailer.send(message)).isInstanceOf(SendFailedException.class);
        assertThat(timesReceived(command)).isOne();
    }

    private int timesReceived(String command) {
        return Collections.frequency(server.commands, command);
    }
}
