package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.pooled.Lease;
import dev.pooled.LeaseInfo;
import dev.pooled.Pool;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class FindingALeakTest {
    @Test
    void theWarningNamesTheCodeThatTookTheLease() {
        var log = new ByteArrayOutputStream();
        var handler = new StreamHandler(log, new SimpleFormatter());
        handler.setLevel(Level.WARNING);
        Logger logger = Logger.getLogger("dev.pooled");
        logger.addHandler(handler);
        logger.setUseParentHandlers(false);
        var factory = new SessionFactory(() -> "secret");

        var pool = new SessionPool(factory, options -> options.leakThreshold(Duration.ofSeconds(2)));

        try (pool;
                Lease<Session> leaked = forgetToRelease(pool)) {
            await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                handler.flush();
                assertThat(log.toString(Charset.defaultCharset())).contains("FindingALeakTest.forgetToRelease");
                assertThat(pool.stats().suspectedLeaks()).isOne();
            });
            assertThat(leaked.get().ask("still mine")).isEqualTo("Answer to still mine");
        } finally {
            logger.setUseParentHandlers(true);
            logger.removeHandler(handler);
        }
    }

    @Test
    void theManualsLimitIsInForce() {
        var factory = new SessionFactory(() -> "secret");

        var pool = new SessionPool(factory, options -> options.maxLeaseTime(Duration.ofMinutes(10)));

        try (pool) {
            assertThat(pool.options().maxLeaseTime()).hasMinutes(10);
        }
    }

    @Test
    void aClientThatIsTakenBackRefusesFurtherUse() {
        try (var pool = new SessionPool(
                        new SessionFactory(() -> "secret"), options -> options.maxLeaseTime(Duration.ofMillis(10)));
                SessionClient leaked = pool.client()) {
            await().atMost(Duration.ofSeconds(60)).until(() -> pool.stats().suspectedLeaks() == 1);

            assertThatIllegalStateException()
                    .isThrownBy(() -> leaked.ask("still mine?"))
                    .withMessageContaining("maxLeaseTime");
        }
    }

    private static Lease<Session> forgetToRelease(SessionPool pool) {
        return pool.lease();
    }

    @Test
    void leasesNameTheirHolders() {
        List<String> report = new ArrayList<>();
        try (Pool<Object> pool = Pool.builder(Object::new).build()) {
            Lease<Object> held = pool.lease();
            for (LeaseInfo lease : pool.leases()) {
                report.add(lease.holder() + " has had an item for at least "
                        + lease.age().toSeconds() + " s");
            }
            held.release();
        }
        assertThat(report)
                .singleElement()
                .asString()
                .startsWith(Thread.currentThread().getName() + " has had an item");
    }
}
