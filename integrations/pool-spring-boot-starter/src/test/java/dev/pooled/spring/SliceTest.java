package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ManagedPool;
import dev.pooled.PoolRegistry;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.MailSender;
import dev.pooled.spring.app.MailTransportFactory;
import dev.pooled.spring.app.TestApplication;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.app.WritePoolMailTransportPoolConfiguration;
import dev.pooled.spring.keyed.KeyedBeans.LineFactory;
import dev.pooled.spring.keyed.TenantLinePool;
import dev.pooled.spring.keyed.TenantLinePoolConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.ContextConfiguration;

/** The profile has keys of a pool that is not in the slice. This slice has the same name in Boot 3 and 4. */
@JsonTest(properties = {"pooled.write-pool.mail-transport.max=3", "pooled.defaults.lease-timeout=7s"})
@ActiveProfiles("production")
@ContextConfiguration(classes = TestApplication.class)
@Import({
    WritePoolMailTransportPoolConfiguration.class,
    MailTransportFactory.class,
    TenantLinePoolConfiguration.class,
    LineFactory.class,
    Journal.class
})
@DirtiesContext
class SliceTest {
    @Test
    void importedPoolsWorkAndTakeTheirProperties(
            @Autowired WritePoolMailTransportPool plain,
            @Autowired TenantLinePool keyed,
            @Autowired MailSender facade,
            @Autowired Journal journal,
            @Autowired PoolRegistry registry) {
        facade.send("hello");

        assertThat(journal.events).containsExactly("sent hello");
        assertThat(plain.options().max()).isEqualTo(3);
        assertThat(keyed.options().leaseTimeout()).hasSeconds(7);
        assertThat(registry.all())
                .extracting(ManagedPool::id)
                .containsExactlyInAnyOrder("WritePool.MailTransport", "Tenant.Line");
    }
}
