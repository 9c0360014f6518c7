package app.mail;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.net.InetSocketAddress;

@Pooled(name = "ReadPool", min = 2, max = 4)
@Pooled(name = "WritePool", max = 1, leaseTimeout = "60s")
public final class MailTransportFactory implements ItemFactory<MailTransport>, PreparationStrategy<MailTransport> {
    private final InetSocketAddress server;

    MailTransportFactory(InetSocketAddress server) {
        this.server = server;
    }

    @Override
    public MailTransport create() {
        return new MailTransport();
    }

    @Override
    public boolean isReady(MailTransport transport) {
        return transport.isConnected();
    }

    @Override
    public void prepare(MailTransport transport) throws IOException {
        transport.connect(server);
    }
}
