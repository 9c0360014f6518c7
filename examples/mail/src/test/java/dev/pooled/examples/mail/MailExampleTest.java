package dev.pooled.examples.mail;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(300)
class MailExampleTest {
    @Test
    void everyMessageArrivesExactlyOnceAcrossTheRestart() throws Exception {
        var output = new StringWriter();
        try (var server = new EmbeddedServer()) {
            new RestartDemo(server, new PrintWriter(output)).run();

            List<String> expected = IntStream.rangeClosed(1, RestartDemo.MESSAGES)
                    .mapToObj(number -> "Message " + number)
                    .sorted()
                    .toList();
            List<String> received = server.receivedSubjects();
            assertThat(received).hasSize(RestartDemo.MESSAGES + 2 * RestartDemo.TIMED_MESSAGES);
            assertThat(received.stream().limit(RestartDemo.MESSAGES).sorted().toList())
                    .isEqualTo(expected);
            int pooledConnections = server.connectionsOpened() - RestartDemo.TIMED_MESSAGES;
            assertThat(pooledConnections).isBetween(6, 100);
        }
        assertThat(output.toString()).containsSubsequence("Restarting", " 0 duplicates", "Pool:", "messages/s");
    }

    @Test
    void aUsersOwnServerGetsAHandfulOverOneConnection() throws Exception {
        try (var server = new EmbeddedServer()) {
            Run run = sendTo(server, EmbeddedServer.PASSWORD);

            assertThat(run.err()).isEmpty();
            assertThat(run.status()).isZero();
            assertThat(run.out()).contains("Message 3 of 3 to you@example.com: 250 OK");
            assertThat(server.receivedSubjects()).containsExactly("Pooled test 1", "Pooled test 2", "Pooled test 3");
            assertThat(server.connectionsOpened()).isOne();
        }
    }

    @Test
    void aWrongPasswordIsTriedOnceAndNeverPrinted() throws Exception {
        try (var server = new EmbeddedServer()) {
            Run run = sendTo(server, "not-the-password");

            assertThat(run.status()).isOne();
            assertThat(run.err()).contains("535").doesNotContain("not-the-password");
            assertThat(server.connectionsOpened()).isOne();
            assertThat(server.receivedSubjects()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --host 127.0.0.1 --port PORT                              | --to
            --port PORT --to you@example.com                          | --host
            --host 127.0.0.1 --port PORT --to you                     | 'you' is not a mail address
            --host 127.0.0.1 --port PORT --to a@example.com --user me | SMTP_PASSWORD
            --host 127.0.0.1 --port 70000 --to a@example.com          | must be from 1 to 65535
            --host 127.0.0.1:PORT --port PORT --to a@example.com      | --host takes a bare name
            """, quoteCharacter = '"')
    void badArgumentsAreNamedBeforeAnyConnection(String arguments, String complaint) throws Exception {
        try (var server = new EmbeddedServer()) {
            Run run = Run.of(Map.of(), arguments.replace("PORT", String.valueOf(server.port())));

            assertThat(run.status()).isNotZero();
            assertThat(run.err().lines().findFirst().orElseThrow()).contains(complaint);
            assertThat(server.connectionsOpened()).isZero();
        }
    }

    private static Run sendTo(EmbeddedServer server, String password) {
        return Run.of(
                Map.of("SMTP_PASSWORD", password),
                "--host 127.0.0.1 --port " + server.port() + " --user " + EmbeddedServer.USER
                        + " --to you@example.com");
    }
}
