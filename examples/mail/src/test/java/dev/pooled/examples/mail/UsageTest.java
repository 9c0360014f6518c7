package dev.pooled.examples.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.util.StreamProvider;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class UsageTest {
    @Test
    void everyWayToLeaseSendsOverTheConnectionsMadeAtStart() throws Exception {
        try (var server = new EmbeddedServer()) {
            SmtpAccount account = server.account();
            MimeMessage message = account.compose(EmbeddedServer.mailbox(), "Hello", "Four ways.");

            try (var pool = new ReadPoolMailTransportPool(new MailTransportFactory(account))) {
                try (ReadPoolMailTransportClient mail = pool.client()) {
                    mail.send(message);
                }
                try (Lease<MailTransport> lease = pool.lease()) {
                    lease.get().send(message);
                }
                pool.run(transport -> transport.send(message));
                CompletableFuture<Receipt> sent = pool.callAsync(transport -> transport.sendAsync(message));

                assertThat(sent.join()).isEqualTo(new Receipt(message.getMessageID(), "250 OK"));
            }
            assertThat(server.receivedSubjects()).containsExactly("Hello", "Hello", "Hello", "Hello");
            assertThat(server.connectionsOpened()).isEqualTo(5);
        }
    }

    @Test
    void anAccountSetsNothingForTheWholeJvm() throws Exception {
        try (var server = new EmbeddedServer()) {
            server.account().compose(EmbeddedServer.mailbox(), "Hello", "");
        }

        assertThat(System.getProperties()).doesNotContainKey(StreamProvider.class.getName());
    }

    @Test
    void eachPoolOfTheFactoryHasItsOwnOptions() throws Exception {
        try (var server = new EmbeddedServer();
                var pool = new WritePoolMailTransportPool(new MailTransportFactory(server.account()))) {
            assertThat(pool.id()).isEqualTo("WritePool.MailTransport");
            assertThat(pool.options().leaseTimeout()).hasSeconds(60);
            assertThat(server.connectionsOpened()).isEqualTo(2);
        }
    }
}
