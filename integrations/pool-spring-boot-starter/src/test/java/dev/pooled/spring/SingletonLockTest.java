package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.jdbc.Credentials;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.late.LateBeans;
import dev.pooled.spring.late.LateBeans.Gateway;
import dev.pooled.spring.late.LateBeans.Ticket;
import dev.pooled.spring.late.LateBeans.TicketFactory;
import dev.pooled.spring.late.TenantTicketPool;
import dev.pooled.spring.late.TicketPool;
import jakarta.servlet.Filter;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.core.SpringProperties;
import org.springframework.jdbc.core.JdbcTemplate;

/** A factory may fetch singletons, even while the thread that waits for it is making one. */
class SingletonLockTest extends ApplicationTestBase {
    private static Filter filterThatSaw(boolean success, Journal journal) {
        journal.events.add("filter made: " + success);
        return (request, response, chain) -> chain.doFilter(request, response);
    }

    static class Injects {
        @Bean
        Filter filter(TicketPool pool, Journal journal) {
            return filterThatSaw(pool.stats().allocated() == 3, journal);
        }
    }

    static class InjectsAHandBuiltPool {
        @Bean
        Pool<Ticket> tickets(TicketFactory factory) {
            return Pool.builder(factory).name("HandBuilt").min(2).build();
        }

        @Bean
        Filter filter(Pool<Ticket> tickets, Journal journal) {
            return filterThatSaw(tickets.stats().allocated() == 2, journal);
        }
    }

    static class LeasesFromAKeyedPool {
        @Bean
        Filter filter(TenantTicketPool pool, Journal journal) {
            return filterThatSaw(pool.call("a", ticket -> ticket.gateway() != null), journal);
        }
    }

    static class QueriesADatabase {
        @Bean
        PooledDataSource users(ObjectProvider<Gateway> gateway) {
            PooledDataSource users = new PooledDataSource();
            users.setUrl("jdbc:h2:mem:filter");
            users.setCredentials(
                    () -> new Credentials("app", gateway.getObject().password()));
            return users;
        }

        @Bean
        Filter filter(DataSource users, Journal journal) {
            String user = new JdbcTemplate(users).queryForObject("SELECT CURRENT_USER", String.class);
            return filterThatSaw("APP".equals(user), journal);
        }
    }

    static Stream<Arguments> filters() {
        return Stream.of(Injects.class, InjectsAHandBuiltPool.class, LeasesFromAKeyedPool.class, QueriesADatabase.class)
                .flatMap(filter -> Stream.of(Arguments.of(filter, false), Arguments.of(filter, true)));
    }

    @ParameterizedTest
    @MethodSource("filters")
    void aServletFilterMayNeedAPool(Class<?> filter, boolean lazy) {
        application.sources(LateBeans.class, filter);

        start(
                "--spring.main.web-application-type=servlet",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.main.lazy-initialization=" + lazy);

        assertThat(context.getEnvironment().getProperty("local.server.port")).isNotNull();
        assertThat(events()).contains("filter made: true");
    }

    @Test
    void aLazyPoolStartsAfterStartUp() {
        application.sources(LateBeans.class);
        start(LAZY);

        assertThat(bean(TicketPool.class).stats().allocated()).isEqualTo(3);
    }

    @Test
    void anEagerPoolStartsUnderStrictLocking() {
        application.sources(LateBeans.class);
        SpringProperties.setFlag("spring.locking.strict");
        try {
            start();
        } finally {
            SpringProperties.setProperty("spring.locking.strict", null);
        }

        assertThat(bean(TicketPool.class).stats().allocated()).isEqualTo(3);
    }

    @Test
    void anEagerPoolLeavesEveryItemToItsWorkers() {
        application.sources(LateBeans.class);
        start();

        assertThat(Stream.generate(bean(TicketPool.class)::lease).limit(3).toList())
                .allSatisfy(lease -> {
                    assertThat(lease.get().maker()).isNotSameAs(Thread.currentThread());
                    lease.release();
                });
    }
}
