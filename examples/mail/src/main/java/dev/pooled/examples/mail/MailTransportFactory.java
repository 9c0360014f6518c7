package dev.pooled.examples.mail;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import jakarta.mail.MessagingException;
import java.io.IOException;

/** One factory, two pools: {@code ReadPoolMailTransportPool} and {@code WritePoolMailTransportPool}. */
@Pooled(name = "ReadPool", min = 5, max = 20)
@Pooled(name = "WritePool", min = 2, max = 10, leaseTimeout = "60s")
public record MailTransportFactory(SmtpAccount account)
        implements ItemFactory<MailTransport>, PreparationStrategy<MailTransport> {
    @Override
    public MailTransport create() {
        return new MailTransport(account);
    }

    @Override
    public boolean isReady(MailTransport transport) {
        return transport.isConnected(); // the server answers NOOP
    }

    @Override
    public void prepare(MailTransport transport) throws MessagingException {
        transport.connect(); // and log in
    }

    @Override
    public void abort(MailTransport transport) throws IOException {
        transport.abort(); // ends a call that hangs on a silent server
    }
}
