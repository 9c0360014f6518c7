package dev.pooled.redis.app;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import org.springframework.stereotype.Component;

@Component
@Pooled(spring = true)
public class ImporterFactory implements ItemFactory<Importer> {
    @Override
    public Importer create() {
        return () -> {};
    }
}
