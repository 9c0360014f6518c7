package dev.pooled.examples.containers;

import dagger.BindsInstance;
import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.pooled.PoolRegistry;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Properties;

/** Dagger closes nothing, so each pool joins a registry that the application closes. */
@Singleton
@Component(modules = Bank.Pools.class)
interface Bank {
    Accounts accounts();

    @Component.Factory
    interface Factory {
        Bank create(@BindsInstance Path file, @BindsInstance Properties settings, @BindsInstance PoolRegistry pools);
    }

    @Module
    interface Pools {
        @Provides
        @Singleton
        static ReadPoolLedgerPool readers(LedgerFactory factory, Properties settings, PoolRegistry pools) {
            return pools.register(new ReadPoolLedgerPool(factory, pool -> pool.configure(settings)));
        }

        @Provides
        @Singleton
        static WritePoolLedgerPool writers(LedgerFactory factory, Properties settings, PoolRegistry pools) {
            return pools.register(new WritePoolLedgerPool(factory, pool -> pool.configure(settings)));
        }
    }
}
