package dev.pooled.examples.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    private static SSLContext jdkDefault;
    private static SSLContext thisHost;
    private static SSLContext anotherHost;

    @BeforeAll
    static void makeCertificates(@TempDir Path folder) throws Exception {
        jdkDefault = SSLContext.getDefault();
        thisHost = selfSigned(folder.resolve("this.p12"), "ip:127.0.0.1");
        anotherHost = selfSigned(folder.resolve("another.p12"), "dns:another.invalid");
    }

    @AfterEach
    void restoreTrust() {
        SSLContext.setDefault(jdkDefault);
    }

    @ParameterizedTest
    @CsvSource({
        "smtp.invalid, 587, STARTTLS",
        "smtp.invalid, 25, STARTTLS",
        "smtp.invalid, 465, IMPLICIT",
        "localhost, 465, IMPLICIT",
        "LocalHost, 25, NONE",
        "127.0.0.1, 1025, NONE",
        "::1, 25, NONE"
    })
    void tlsIsTheDefaultExceptOnLoopback(String host, int port, Tls expected) {
        assertThat(Tls.usualFor(host, port)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"smtp.invalid", "localhost.invalid", "127.0.0.1.invalid", "127.0.0.999", "192.0.2.1"})
    void anAccountInClearTextCannotBeMadeForAnyOtherHost(String host) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SmtpAccount(host, 25, Tls.NONE, "me", "secret", EmbeddedServer.mailbox()))
                .withMessageContaining("TLS is required");
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "IMPLICIT"})
    void thePasswordAndTheMailTravelInsideTls(Tls tls) throws Exception {
        SSLContext.setDefault(thisHost);
        try (var server = new ScriptedServer(tls, thisHost)) {
            Run run = sendTo(server, tls);

            assertThat(run.err()).isEmpty();
            assertThat(server.commands).containsSubsequence("AUTH", "DATA", "DATA", "DATA");
            assertThat(server.clearText).isSubsetOf("EHLO", "STARTTLS");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "IMPLICIT"})
    void anUntrustedCertificateGetsNoPassword(Tls tls) throws Exception {
        try (var server = new ScriptedServer(tls, thisHost)) {
            assertGetsNoPassword(server, tls, "unable to find valid certification path");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "IMPLICIT"})
    void aTrustedCertificateOfAnotherHostGetsNoPassword(Tls tls) throws Exception {
        SSLContext.setDefault(anotherHost);
        try (var server = new ScriptedServer(tls, anotherHost)) {
            assertGetsNoPassword(server, tls, "No subject alternative names matching");
        }
    }

    @Test
    void aServerThatDoesNotOfferStartTlsGetsNoPassword() throws Exception {
        try (var server = new ScriptedServer(Tls.NONE, null)) {
            assertGetsNoPassword(server, Tls.STARTTLS, "STARTTLS is required");
        }
    }

    private static void assertGetsNoPassword(ScriptedServer server, Tls tls, String reason) throws Exception {
        Run run = sendTo(server, tls);

        assertThat(run.status()).isOne();
        assertThat(run.err()).contains(reason);

        // Nor does a pool that is already running try again.
        var account =
                new SmtpAccount(EmbeddedServer.HOST, server.port(), tls, "me", "secret", EmbeddedServer.mailbox());
        try (var pool = new ReadPoolMailTransportPool(
                new MailTransportFactory(account), options -> options.min(0).max(1))) {
            assertThatThrownBy(() -> new Mailer(pool).send(account.compose(EmbeddedServer.mailbox(), "Hello", "")))
                    .hasStackTraceContaining(reason);
        }
        assertThat(server.commands).doesNotContain("AUTH", "MAIL");
        assertThat(server.commands).filteredOn(ScriptedServer.CONNECT::equals).hasSize(2);
    }

    private static Run sendTo(ScriptedServer server, Tls tls) {
        return Run.of(
                Map.of("SMTP_PASSWORD", "secret"),
                "--host 127.0.0.1 --port " + server.port() + " --tls " + tls + " --user me --to you@example.com");
    }

    /** Returns a context that presents a new certificate for the name, and trusts that certificate alone. */
    private static SSLContext selfSigned(Path file, String name) throws Exception {
        String password = "test-only";
        var keytool = new ArrayList<String>();
        keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=" + name));
        keytool.addAll(List.of("-keystore", file.toString(), "-storepass", password));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password.toCharArray());
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
