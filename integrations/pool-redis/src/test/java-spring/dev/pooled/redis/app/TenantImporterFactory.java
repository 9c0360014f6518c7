package dev.pooled.redis.app;

import dev.pooled.KeyedItemFactory;
import dev.pooled.annotation.Pooled;
import org.springframework.stereotype.Component;

@Component
@Pooled(name = "Tenant", spring = true)
public class TenantImporterFactory implements KeyedItemFactory<String, Importer> {
    @Override
    public Importer create(String tenant) {
        return () -> {};
    }
}
