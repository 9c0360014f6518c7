package dev.pooled.examples.mail;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.util.StreamProvider;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.eclipse.angus.mail.util.MailStreamProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line: {@link RestartDemo} without arguments, else {@link TenantsDemo} or {@link OwnServer}. */
@Command(
        name = "mail",
        sortOptions = false,
        description = "Sends a few thousand messages to an embedded server, and restarts it half way.")
public final class MailExample implements Callable<Integer> {
    private final Map<String, String> environment;
    private final PrintWriter out;

    @ArgGroup(exclusive = false, heading = "%nOr " + OwnServer.MESSAGES + " messages through your own server:%n")
    private @Nullable OwnServer ownServer;

    @Option(
            names = "--tenants",
            paramLabel = "N",
            description = "Sends for N tenants through a keyed pool, with no restart.")
    private @Nullable Integer tenants;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this text.")
    boolean help;

    private MailExample(Map<String, String> environment, PrintWriter out) {
        this.environment = environment;
        this.out = out;
    }

    /** Runs the example; {@code --help} lists the arguments. */
    public static void main(String[] args) {
        // The pool warns of an outage with a stack trace. Here the outage is planned, and one line will do.
        System.setProperty("java.util.logging.SimpleFormatter.format", "  Logged: %5$s%n");
        // Otherwise Jakarta Mail searches the class path for this, several times a message.
        System.getProperties().putIfAbsent(StreamProvider.class.getName(), MailStreamProvider.class.getName());
        int status = run(System.getenv(), System.out, System.err, args);
        if (status != 0) {
            System.exit(status);
        }
    }

    static int run(Map<String, String> environment, PrintStream out, PrintStream err, String... args) {
        var output = new PrintWriter(out, true, Charset.defaultCharset());
        return new CommandLine(new MailExample(environment, output))
                .registerConverter(InternetAddress.class, MailExample::address)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(output)
                .setErr(new PrintWriter(err, true, Charset.defaultCharset()))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                            .map(cause -> Objects.toString(cause.getMessage(), cause.toString())
                                    .strip())
                            .distinct()
                            .forEach(err::println);
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(args);
    }

    @Override
    public Integer call() throws Exception {
        if (tenants != null && (tenants < 1 || ownServer != null)) {
            throw new IllegalArgumentException("--tenants takes a number from 1, and uses the embedded server only");
        }
        if (ownServer != null) {
            ownServer.send(environment, out);
        } else {
            try (var server = new EmbeddedServer()) {
                if (tenants == null) {
                    new RestartDemo(server, out).run();
                } else {
                    new TenantsDemo(server, out).run(tenants);
                }
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private static InternetAddress address(String text) {
        try {
            var address = new InternetAddress(text, true);
            address.validate();
            return address;
        } catch (AddressException problem) {
            throw new CommandLine.TypeConversionException(
                    "'" + text + "' is not a mail address: " + problem.getMessage());
        }
    }
}
