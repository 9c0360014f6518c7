package dev.pooled.examples.manual;

import dev.pooled.KeyedItemFactory;
import dev.pooled.annotation.Pooled;

/** Logs each session in as its tenant. */
@Pooled(name = "Tenant", max = 50, maxPerKey = 3, idleTimeout = "1m")
public class TenantFactory implements KeyedItemFactory<Tenant, Session> {
    @Override
    public Session create(Tenant tenant) {
        return new Session(tenant.password());
    }
}
