package dev.pooled.examples.mail;

import dev.pooled.KeyedItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.AddressException;
import java.io.IOException;

/** Generates {@code TenantMailTransportPool}: 3 connections for each tenant, and 50 in all. */
@Pooled(name = "Tenant", max = 50, maxPerKey = 3, idleTimeout = "1m")
public class TenantTransportFactory
        implements KeyedItemFactory<Tenant, MailTransport>, PreparationStrategy<MailTransport> {
    @Override
    public MailTransport create(Tenant tenant) throws AddressException {
        return new MailTransport(tenant.account());
    }

    @Override
    public boolean isReady(MailTransport transport) {
        return transport.isConnected();
    }

    @Override
    public void prepare(MailTransport transport) throws MessagingException {
        transport.connect();
    }

    @Override
    public void abort(MailTransport transport) throws IOException {
        transport.abort();
    }
}
