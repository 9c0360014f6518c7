package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("changes the default locale")
class ConfigureTest {
    private static final String PREFIX = "pooled.read-pool.mail-transport.";

    private static PoolBuilder<Object> readPool() {
        return new PoolBuilder<>(Object::new, "MailTransport").name("ReadPool");
    }

    private static PoolBuilder<Object> handBuilt() {
        return Pool.builder(Object::new);
    }

    private static PoolOptions optionsOf(PoolBuilder<?> builder) {
        try (Pool<?> pool = builder.build()) {
            return pool.options();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pooled.read-pool.mail-transport.lease-timeout",
                "pooled.ReadPool.MailTransport.leaseTimeout",
                "pooled.read_pool.mail_transport.lease_timeout",
                "POOLED.READ-POOL.MAIL-TRANSPORT.LEASE-TIMEOUT",
                " pooled . readPool . mailTransport . lease timeout\u00A0",
                "POOLED_READ_POOL_MAIL_TRANSPORT_LEASE_TIMEOUT",
                "POOLED_READPOOL_MAILTRANSPORT_LEASETIMEOUT",
                "POOLED_READPOOL_MAILTRANSPORT_LEASE_TIMEOUT",
                "Pooled__ReadPool__MailTransport__LeaseTimeout",
                "pooled_read_pool_mail_transport_lease_timeout"
            })
    void aKeyWorksInEverySpelling(String key) {
        assertThat(optionsOf(readPool().configure(Map.of(key, "90 s"))).leaseTimeout())
                .hasSeconds(90);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PATH",
                "",
                "max",
                "pooled.max",
                "pooled.read-pool.max",
                "pooled.mail-transport.max",
                "pooled.write-pool.mail-transport.max",
                "pooled.read-pool.mail-transport.backup.max",
                "pooled.read-pool.mail-transporter.max",
                "pooled.read.pool.mail.transport.max",
                "app.pooled.read-pool.mail-transport.max",
                "POOLED_READ_POOL_MAIL_TRANSPORTER_MAX",
                "POOLED_READ_POOL_MAIL_TRANSPORT_BACKUP_MAX",
                "POOLED_READ_POOL_MAIL_TRANSPORT_BACKUP_MAX_USES",
                ";pooled.read-pool.mail-transport.max"
            })
    void otherKeysAreLeftAlone(String key) {
        assertThat(optionsOf(readPool().configure(Map.of(key, "7")))).isEqualTo(optionsOf(readPool()));
    }

    @Test
    void poolsWhoseIdsStartAlikeShareOneEnvironment() {
        Map<String, String> environment =
                Map.of("POOLED_MAIL_MAX", "1", "POOLED_MAIL_SERVER_MAX", "2", "POOLED_MAIL_SERVER_LEASE_TIMEOUT", "3s");

        PoolOptions mail = optionsOf(handBuilt().name("Mail").configure(environment));
        PoolOptions server = optionsOf(handBuilt().name("MailServer").configure(environment));

        assertThat(mail).isEqualTo(optionsOf(handBuilt().name("Mail").max(1)));
        assertThat(server.max()).isEqualTo(2);
        assertThat(server.leaseTimeout()).hasSeconds(3);
    }

    @ParameterizedTest
    @CsvSource({
        "pooled.read-pool.mail-transport.mxa, max",
        "pooled.read-pool.mail-transport.maxSize, max",
        "pooled.read-pool.mail-transport.lease-timout, lease-timeout",
        "pooled.read-pool.mail-transport.lease.timeout, pooled.read-pool.mail-transport.lease-timeout",
        "POOLED_READ_POOL_MAIL_TRANSPORT_CREATE_TIMEOUT, creation-timeout",
        "POOLED_READ_POOL_MAIL_TRANSPORT_IDLE_TIMEOUT_MS, idle-timeout"
    })
    void anUnknownOptionIsRefusedWithTheNearestOne(String key, String nearest) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().configure(Map.of(key, "1")))
                .withMessageContainingAll(key, "Did you mean " + nearest + "?");
    }

    @Test
    void aBadValueIsRefusedWithItsKey() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().configure(Map.of(PREFIX + "lease-timeout", "30")))
                .withMessageContainingAll(PREFIX + "lease-timeout", "with a unit", "\"30\"");
    }

    @Test
    void aMessageStaysOnOneLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().configure(Map.of(PREFIX + "max\n", "4\nERROR")))
                .withMessageNotContaining("\n");
    }

    @Test
    void twoSpellingsMustAgreeInValueButNotInText() {
        Map<String, String> settings =
                new HashMap<>(Map.of(PREFIX + "keep-alive", "90s", PREFIX + "keepAlive", "PT1M30S"));
        assertThat(optionsOf(readPool().configure(settings)).keepAlive()).hasSeconds(90);

        settings.put(PREFIX + "keepAlive", "1m");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().configure(settings))
                .withMessageContainingAll("keep-alive\" = 90s", "keepAlive\" = 60s", "disagree");
    }

    @Test
    void boundsAreCheckedOnceEverythingIsMerged() {
        Map<String, String> small = Map.of(PREFIX + "max", "2");

        assertThat(optionsOf(readPool().min(5).configure(small).min(1)).max()).isEqualTo(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().min(5).configure(small).build())
                .withMessageContainingAll("min (5)", "max (2)", PREFIX + "max");
    }

    @Test
    void laterCallsWinWhetherTheyAreCodeOrConfiguration() {
        PoolOptions options = optionsOf(readPool()
                .max(1)
                .maxUses(1)
                .fair(true)
                .configure(Map.of(PREFIX + "max", "2", PREFIX + "max-uses", "2", PREFIX + "max-waiters", "2"))
                .maxUses(3)
                .configure(Map.of("POOLED_READ_POOL_MAIL_TRANSPORT_MAX_WAITERS", "4")));

        assertThat(options)
                .isEqualTo(optionsOf(readPool().fair(true).max(2).maxUses(3).maxWaiters(4)));
    }

    @Test
    void theNameMayComeAfterTheConfiguration() {
        Map<String, String> settings = new HashMap<>(Map.of("pooled.mail.max", "2", "pooled.mail.max-uses", "2"));
        PoolBuilder<Object> builder = handBuilt().configure(settings).maxUses(3);
        settings.clear();

        assertThat(optionsOf(builder.name("Mail")))
                .isEqualTo(optionsOf(handBuilt().name("Mail").max(2).maxUses(3)));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        handBuilt().configure(Map.of("pooled.mail.mxa", "2")).name("Mail")::build)
                .withMessageContaining("pooled.mail.mxa");
    }

    @Test
    void renamingAPoolChangesWhichKeysApply() {
        Map<String, String> settings = Map.of(PREFIX + "fair", "true", "pooled.backup.mail-transport.max", "3");

        assertThat(optionsOf(readPool().configure(settings).name("Backup")))
                .isEqualTo(optionsOf(readPool().name("Backup").max(3)));
    }

    @Test
    void aPoolWithNeitherNameNorPrefixRefusesConfiguration() {
        assertThatIllegalArgumentException()
                .isThrownBy(handBuilt().configure(Map.of("pooled.mail.max", "2"))::build)
                .withMessageContainingAll("name(...)", "prefix");
    }

    @ParameterizedTest
    @CsvSource({
        "app.mail-pool, app.mailPool.max",
        "app.mail-pool., APP_MAIL_POOL_MAX",
        "MAIL_POOL_, MAIL_POOL_MAX",
        "'', max"
    })
    void aPrefixOfTheUsersOwnReplacesTheDefault(String prefix, String key) {
        Map<String, String> settings = Map.of(key, "7", PREFIX + "fair", "true", "app.mail-pool-owner", "ops");
        Properties properties = new Properties();
        properties.putAll(settings);

        assertThat(optionsOf(readPool().configure(settings, prefix)))
                .isEqualTo(optionsOf(readPool().max(7)));
        assertThat(optionsOf(handBuilt().configure(properties, prefix)).max()).isEqualTo(7);
    }

    @Test
    void propertiesOverrideTheirDefaultsInAnySpellingAndMayHoldObjects() {
        Properties defaults = new Properties();
        defaults.setProperty(PREFIX + "max-uses", "1");
        defaults.setProperty(PREFIX + "max-waiters", "2");
        Properties properties = new Properties(defaults);
        properties.putAll(Map.of(
                PREFIX + "maxUses",
                3L,
                PREFIX + "fair",
                true,
                PREFIX + "keepAlive",
                Duration.ofMillis(1500),
                PREFIX + "leaseTimeout",
                PoolOptions.NO_LIMIT));
        properties.put(42, "not a text key");

        assertThat(optionsOf(readPool().configure(properties)))
                .isEqualTo(optionsOf(readPool()
                        .maxUses(3)
                        .maxWaiters(2)
                        .fair(true)
                        .keepAlive(Duration.ofMillis(1500))
                        .leaseTimeout(PoolOptions.NO_LIMIT)));
    }

    @Test
    void aValueThatCannotBeReadIsRefused() {
        Properties defaults = new Properties();
        defaults.put(PREFIX + "max", 3);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> readPool().configure(new Properties(defaults)))
                .withMessageContainingAll(PREFIX + "max", "no value");
    }

    @ParameterizedTest
    @CsvSource({"'', 7", "'#', 100", "'# ', 100"})
    void aByteOrderMarkChangesNothing(String comment, int max) throws IOException {
        String file = "\uFEFF" + comment + PREFIX + "max=7\r\n";
        Properties fromBytes = new Properties();
        fromBytes.load(new ByteArrayInputStream(file.getBytes(StandardCharsets.UTF_8)));
        Properties fromText = new Properties();
        fromText.load(new StringReader(file));

        assertThat(optionsOf(readPool().configure(fromBytes)).max()).isEqualTo(max);
        assertThat(optionsOf(readPool().configure(fromText)).max()).isEqualTo(max);
    }

    @Test
    void theTurkishLocaleChangesNothing() {
        Locale turkish = Locale.forLanguageTag("tr");
        Locale original = Locale.getDefault();
        Locale.setDefault(turkish);
        try {
            PoolOptions options = optionsOf(handBuilt()
                    .name("Imap")
                    .configure(Map.of(
                            "POOLED_IMAP_IDLE_TIMEOUT",
                            "5 MINUTES",
                            "pooled.imap.fair".toUpperCase(turkish),
                            "TRUE",
                            "POOLED_IMAP_MIN".toLowerCase(turkish),
                            "1")));

            assertThat(options.idleTimeout()).hasMinutes(5);
            assertThat(options.fair()).isTrue();
            assertThat(options.min()).isEqualTo(1);
        } finally {
            Locale.setDefault(original);
        }
    }
}
