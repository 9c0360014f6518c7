package dev.pooled.examples.containers;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import dev.pooled.PoolRegistry;
import jakarta.inject.Singleton;
import java.util.Properties;

/** Guice closes nothing, so each pool joins a registry that the application closes. */
final class GuicePools extends AbstractModule {
    @Provides
    @Singleton
    ReadPoolLedgerPool readers(LedgerFactory factory, Properties settings, PoolRegistry pools) {
        return pools.register(new ReadPoolLedgerPool(factory, pool -> pool.configure(settings)));
    }

    @Provides
    @Singleton
    WritePoolLedgerPool writers(LedgerFactory factory, Properties settings, PoolRegistry pools) {
        return pools.register(new WritePoolLedgerPool(factory, pool -> pool.configure(settings)));
    }
}
