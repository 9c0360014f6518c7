package dev.pooled.examples.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.pooled.Pool;
import dev.pooled.PoolRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WiringTest {
    private final Properties settings = new Properties();
    private Path file;
    private List<Pool<?>> used = List.of();

    @BeforeEach
    void configure(@TempDir Path directory) {
        file = directory.resolve("ledger");
        settings.setProperty("pooled.read-pool.ledger.max", "40");
    }

    @Test
    void byHand() throws IOException {
        LedgerFactory factory = new LedgerFactory(file);
        try (PoolRegistry pools = new PoolRegistry()) {
            var readers = pools.register(new ReadPoolLedgerPool(
                    factory,
                    pool -> pool.leaseTimeout(Duration.ofSeconds(20))
                            .configure(settings)
                            .configure(System.getenv())));
            var writers = pools.register(new WritePoolLedgerPool(factory));
            Pool<Ledger> found = pools.get("ReadPool", Ledger.class);

            assertThat(found).isSameAs(readers);
            serve(new Accounts(readers, writers), pools);
        }
    }

    @Test
    void byGuice() throws IOException {
        try (PoolRegistry pools = new PoolRegistry()) {
            Injector injector = Guice.createInjector(new GuicePools(), binder -> {
                binder.bind(Path.class).toInstance(file);
                binder.bind(Properties.class).toInstance(settings);
                binder.bind(PoolRegistry.class).toInstance(pools);
            });
            Accounts accounts = injector.getInstance(Accounts.class);
            pools.checkSettings(settings);
            serve(accounts, pools);
        }
    }

    @Test
    void byDagger() throws IOException {
        try (PoolRegistry pools = new PoolRegistry()) {
            Accounts accounts =
                    DaggerBank.factory().create(file, settings, pools).accounts();
            pools.checkSettings(settings);
            serve(accounts, pools);
        }
    }

    private void serve(Accounts accounts, PoolRegistry pools) throws IOException {
        accounts.deposit(3, 100);
        accounts.deposit(3, 20);

        assertThat(accounts.balance(3)).isEqualTo(120);
        assertThat(pools.get("ReadPool", Ledger.class).options().max()).isEqualTo(40);
        assertThat(pools.get("ReadPool", Ledger.class).stats().totalLeases()).isEqualTo(1);
        assertThat(pools.get("WritePool", Ledger.class).stats().totalLeases()).isEqualTo(2);
        used = pools.pools();
    }

    @AfterEach
    void theRegistryClosedBothPools() {
        assertThat(used).hasSize(2).allMatch(Pool::isClosed);
    }
}
