package dev.pooled.examples.mail;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import java.io.PrintWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Sends a handful of messages through a server named on the command line. */
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
final class OwnServer {
    static final int MESSAGES = 3;
    static final String PASSWORD_VARIABLE = "SMTP_PASSWORD";

    @Option(names = "--host", required = true, description = "Your SMTP server.")
    private String host;

    @Option(names = "--to", required = true, paramLabel = "<address>", description = "Who gets the messages.")
    private InternetAddress to;

    @Option(names = "--from", paramLabel = "<address>", description = "Default: the --to address.")
    private @Nullable InternetAddress from;

    @Option(names = "--port", defaultValue = "587", description = "Default: 587.")
    private int port;

    @Option(names = "--user", description = "Logs in, with the password in " + PASSWORD_VARIABLE + ".")
    private @Nullable String user;

    @Option(
            names = "--tls",
            description = "starttls, implicit or (on loopback only) none. "
                    + "Default: implicit on port 465, else none on loopback, else starttls.")
    private @Nullable Tls tls;

    void send(Map<String, String> environment, PrintWriter out) throws MessagingException, InterruptedException {
        SmtpAccount account = account(environment);
        // One connection: a real server may limit them, and lock the account after a few wrong passwords.
        try (var pool = new ReadPoolMailTransportPool(
                new MailTransportFactory(account), options -> options.min(1).max(1))) {
            var mailer = new Mailer(pool);
            for (int number = 1; number <= MESSAGES; number++) {
                Receipt receipt = mailer.send(account.compose(to, "Pooled test " + number, "Hello from Pooled."));
                out.printf("Message %d of %d to %s: %s%n", number, MESSAGES, to, receipt.reply());
            }
        }
    }

    private SmtpAccount account(Map<String, String> environment) {
        String password = user == null ? null : environment.getOrDefault(PASSWORD_VARIABLE, "");
        if (password != null && password.isEmpty()) {
            throw new IllegalArgumentException("--user needs a password in the variable " + PASSWORD_VARIABLE);
        }
        if (host.contains("/") || host.matches("[^:]+:\\d+")) {
            throw new IllegalArgumentException("--host takes a bare name, and --port the port, but --host is " + host);
        }
        return new SmtpAccount(
                host, port, tls == null ? Tls.usualFor(host, port) : tls, user, password, from == null ? to : from);
    }
}
