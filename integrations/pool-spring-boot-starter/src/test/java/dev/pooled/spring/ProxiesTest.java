package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolRegistry;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.MailSender;
import dev.pooled.spring.app.MailTransport;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.keyed.KeyedBeans;
import dev.pooled.spring.keyed.TenantLinePool;
import dev.pooled.support.GeneratedBase;
import java.lang.reflect.Modifier;
import java.util.List;
import javax.sql.DataSource;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;

/** Spring can proxy a pool and its configuration class. */
class ProxiesTest extends ApplicationTestBase {
    record LazyUser(
            @Lazy WritePoolMailTransportPool plain, @Lazy TenantLinePool keyed) {}

    @Test
    void aLazyInjectionPointStartsItsPoolOnFirstUse() {
        application.sources(KeyedBeans.class, LazyUser.class);
        start(LAZY);
        LazyUser user = bean(LazyUser.class);
        assertThat(context.getBeanFactory().getSingletonNames())
                .doesNotContain("writePoolMailTransportPool", "tenantLinePool");

        user.plain().run(transport -> transport.send("by run"));
        user.plain().facade().send("by facade");
        try (var client = user.plain().client()) {
            client.send("by client");
        }

        assertThat(events()).contains("sent by run", "sent by facade", "sent by client");
        assertThat(user.plain().stats().totalLeases()).isEqualTo(3);
        assertThat(user.keyed().facade("a").owner()).isEqualTo("a");
        assertThat(user.keyed().keys()).containsExactly("a");
    }

    @Test
    void noMethodOfAPoolIsBeyondAProxy() {
        assertThat(List.of(WritePoolMailTransportPool.class, TenantLinePool.class))
                .allSatisfy(pool -> assertThat(pool.getMethods())
                        .filteredOn(method -> GeneratedBase.class.isAssignableFrom(method.getDeclaringClass()))
                        .isNotEmpty()
                        .noneMatch(method -> Modifier.isFinal(method.getModifiers())));
    }

    @Aspect
    static class Tracing {
        private final Journal journal;

        Tracing(Journal journal) {
            this.journal = journal;
        }

        @Before("execution(* *(..)) && (bean(*MailTransportPool*) || bean(tenantLinePool*) || bean(dataSource))")
        public void trace(JoinPoint call) {
            journal.events.add("traced " + call.getSignature().getName());
        }
    }

    @Test
    void anAspectMayMatchPoolsAndTheirConfigurationClasses() {
        application.sources(KeyedBeans.class, Tracing.class);
        startWithDatabase("jdbc:h2:mem:aspect", "--pooled.write-pool.mail-transport.max=3");
        WritePoolMailTransportPool plain = bean(WritePoolMailTransportPool.class);
        TenantLinePool keyed = bean(TenantLinePool.class);
        assertThat(List.of(
                        plain,
                        keyed,
                        bean(DataSource.class),
                        context.getBean("writePoolMailTransportPoolConfiguration"),
                        context.getBean("tenantLinePoolConfiguration")))
                .allMatch(AopUtils::isCglibProxy);
        assertThat(plain.options().max()).isEqualTo(3);
        assertThat(bean(PoolRegistry.class).get("WritePool", MailTransport.class))
                .isSameAs(plain);
        events().clear();

        plain.lease().release();
        keyed.fill("a");
        bean(MailSender.class).send("hello");
        bean(JdbcTemplate.class).execute("SELECT 1");

        assertThat(status()).isEqualTo("UP");
        assertThat(events())
                .containsOnlyOnce("traced lease", "traced fill", "traced getConnection", "traced send", "sent hello")
                .doesNotContain("traced stats");
        assertThat(events())
                .filteredOn("granted by WritePool.MailTransport"::equals)
                .hasSize(2);
        assertThat(leasesOf("WritePool.MailTransport")).isEqualTo(2);

        context.stop();
        assertThat(plain.stats().allocated()).isZero();
        assertThat(bean(PooledDataSource.class).stats().allocated()).isZero();
        context.close();
        assertThat(plain.isClosed()).isTrue();
    }
}
