package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckSettingsTest {
    @AutoClose
    private final PoolRegistry pools = new PoolRegistry();

    private void start(Map<String, String> settings) {
        pools.register(new PoolBuilder<>(Object::new, "Ledger")
                .name("ReadPool")
                .configure(settings)
                .build());
        pools.register(
                Pool.builder(Object::new).name("Mail").configure(settings).build());
        pools.register(KeyedPool.builder((String key) -> new Object())
                .name("MailServer")
                .configure(settings)
                .build());
    }

    @ParameterizedTest
    @CsvSource({
        "pooled.raed-pool.ledger.max, pooled.read-pool.ledger.max",
        "pooled.ReadPoolLedgerPool.max, pooled.read-pool.ledger.max",
        "pooled.read-pool-ledger.max, pooled.read-pool.ledger.max",
        "pooled.read-pool.ledgr.lease-timout, pooled.read-pool.ledger.lease-timeout",
        "pooled.max, pooled.mail.max",
        "POOLED_MIAL_MIN, pooled.mail.min",
        "POOLED_MAIL_SREVER_MAX_PER_KEY, pooled.mail-server.max-per-key"
    })
    void aMistypedIdIsRefusedWithTheNearestKey(String key, String nearest) {
        Map<String, String> settings = Map.of(key, "2");
        start(settings);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pools.checkSettings(settings))
                .withMessage('"' + key + "\" is not a setting of any pool. Did you mean " + nearest
                        + "? Settings start with one of [pooled.mail, pooled.mail-server, pooled.read-pool.ledger]");
    }

    @Test
    void everyPoolsKeysAndOtherPeoplesPass() {
        Map<String, String> settings = Map.of(
                "pooled.ReadPool.Ledger.max", "1",
                "POOLED_MAIL_MAX", "2",
                "POOLED_MAIL_SERVER_MAX", "3",
                "POOLED_HOME", "/opt",
                "\uFEFF#pooled.old.max", "4",
                "app.pooled.old.max", "5");
        start(settings);

        pools.checkSettings(settings);

        assertThat(pools.all()).map(pool -> pool.options().max()).containsExactly(1, 2, 3);
    }

    @Test
    void aMistypedOptionIsRefusedForThePoolThatFitsBest() {
        start(Map.of());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pools.checkSettings(Map.of("POOLED_MAIL_SERVER_MXA", "2")))
                .withMessageContaining("Did you mean max?");
    }

    @Test
    void propertiesCountWithTheirDefaultsAndTheirNumbers() {
        start(Map.of());
        Properties defaults = new Properties();
        defaults.setProperty("pooled.mial.max", "2");
        Properties numbers = new Properties();
        numbers.putAll(Map.of("pooled.mial.min", 2, 42, "not a text key"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pools.checkSettings(new Properties(defaults)))
                .withMessageContaining("pooled.mial.max");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pools.checkSettings(numbers))
                .withMessageContaining("pooled.mial.min");
    }

    @Test
    void aCheckBeforeAnyPoolSaysSo() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pools.checkSettings(Map.of("pooled.mail.max", "2")))
                .withMessageContaining("No pool is registered yet");
    }
}
