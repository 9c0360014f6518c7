package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolOptions;
import dev.pooled.spring.app.ReadPoolMailTransportPool;
import dev.pooled.spring.app.TestApplication;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.beans.Factories;
import dev.pooled.spring.beans.NotePagePool;
import dev.pooled.spring.beans.NotePool;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.env.PropertySource;

class SettingsTest extends ApplicationTestBase {
    private static final String READ = "pooled.read-pool.mail-transport.";

    private PoolOptions readOptions() {
        return bean(ReadPoolMailTransportPool.class).options();
    }

    @Test
    void theTestsRunOnTheBootVersionThatTheBuildNames() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("expected.boot.version"));
    }

    @Test
    void yamlOverridesTheAnnotationWhichOverridesTheDefaults() {
        start("--spring.profiles.active=production");

        assertThat(readOptions().max()).isEqualTo(40);
        assertThat(readOptions().leaseTimeout()).hasSeconds(90);
        assertThat(readOptions().idleTimeout()).isEqualTo(PoolOptions.NO_LIMIT);
        assertThat(readOptions().fair()).isTrue();
        assertThat(readOptions().min()).isEqualTo(2);
        assertThat(readOptions().closeTimeout())
                .isEqualTo(PoolOptions.defaults().closeTimeout());
        assertThat(bean(WritePoolMailTransportPool.class).options().max()).isEqualTo(1);
    }

    @Test
    void variablesInAnySpellingOverrideFilesAndYieldToArguments() {
        variables.putAll(Map.of(
                "POOLED_READ_POOL_MAIL_TRANSPORT_MAX", "none",
                "POOLED_READPOOL_MAILTRANSPORT_IDLETIMEOUT", "1h",
                "POOLED_READPOOL_MAILTRANSPORT_LEASE_TIMEOUT", "${mail.wait}",
                "POOLED_READPOOL_MAILTRANSPORT_MAX_USES", "not read",
                "POOLED_DATABASE_URL", "not ours"));
        start("--spring.profiles.active=production", "--mail.wait=3s", "--" + READ + "maxUses=${mail.uses:9}");

        assertThat(readOptions().max()).isEqualTo(PoolOptions.UNLIMITED);
        assertThat(readOptions().idleTimeout()).hasHours(1);
        assertThat(readOptions().leaseTimeout()).hasSeconds(3);
        assertThat(readOptions().maxUses()).isEqualTo(9);
    }

    @Test
    void aSourceThatCannotListItsKeysStillWins() {
        application.initializers(starting -> starting.getEnvironment()
                .getPropertySources()
                .addFirst(new PropertySource<Object>("vault") {
                    @Override
                    public Object getProperty(String name) {
                        return name.equals(READ + "max") ? 7 : null;
                    }
                }));
        start("--" + READ + "max=8");

        assertThat(readOptions().max()).isEqualTo(7);
    }

    @Test
    void onePoolsPrefixMayLieInsideAnothers() {
        application.sources(Factories.class);
        variables.put("POOLED_NOTE_PAGE_MAX_USES", "3");
        start("--pooled.note.max=1", "--pooled.note.page.max=2");

        assertThat(bean(NotePool.class).options())
                .isEqualTo(PoolOptions.defaults().withSize(0, 1));
        assertThat(bean(NotePagePool.class).options().max()).isEqualTo(2);
        assertThat(bean(NotePagePool.class).options().maxUses()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        READ + "mxa, 4, Did you mean max?",
        "pooled.raed-pool.mail-transport.max, 4, Did you mean " + READ + "max?",
        READ + "lease.timeout, 4s, Did you mean " + READ + "lease-timeout?",
        READ + "lease-timeout, 30, with a unit",
        READ + "max, 1, min (2) must not be greater than max (1)"
    })
    void aMistakeInAPropertyStopsEvenALazyStartUp(String key, String value, String advice) {
        assertStartUpReport(LAZY, "--" + key + "=" + value).contains(key, advice);
    }

    @ParameterizedTest
    @CsvSource({
        "POOLED_READPOOL_MAILTRANSPORT_MXA, 4, Did you mean max?",
        "POOLED_READPOOL_MAILTRANSPROT_MAX, 4, Did you mean " + READ + "max?",
        "POOLED_READPOOL_MAILTRANSPORT_MAX, many, whole number"
    })
    void aMistakeInAVariableStopsStartUp(String key, String value, String advice) {
        variables.put(key, value);

        assertStartUpReport().contains(key, advice);
    }

    @Test
    void twoSpellingsInOneSourceMustAgree() {
        assertStartUpReport("--" + READ + "max-uses=1", "--" + READ + "maxUses=2")
                .contains("max-uses", "maxUses", "disagree");
    }

    @Test
    void keysOfOtherPoolsCanBeAllowed() {
        start("--pooled.elsewhere.max=4", "--pooled.ignore-unknown-pools=true");

        assertThat(readOptions().max()).isEqualTo(20);
    }

    @Test
    void bootsOwnProcessorDescribesTheOptionsForIdes() throws Exception {
        Path classes = Path.of(TestApplication.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        assertThat(classes.resolve("META-INF/spring-configuration-metadata.json"))
                .content()
                .containsPattern("\"" + READ + "max\",[^}]*most items[^}]*\"defaultValue\": \"20\"");
    }
}
