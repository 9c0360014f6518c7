package dev.pooled.examples.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemPreparationException;
import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real sockets and a real SMTP server. The sockets time out after 10 s, so only the pool can free a caller sooner. */
@Timeout(120)
class ServerFaultsTest {
    private static final int CALLERS = 30;
    private static final Duration LEASE_TIMEOUT = Duration.ofMillis(500);
    private static final Duration SCHEDULING_SLACK = Duration.ofSeconds(1);
    private static final Duration RECOVERY = Duration.ofSeconds(2);

    private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    private EmbeddedServer server;
    private FaultyProxy proxy;
    private SmtpAccount account;
    private ReadPoolMailTransportPool pool;

    @BeforeEach
    void startServer() throws Exception {
        server = new EmbeddedServer();
        proxy = new FaultyProxy(server);
    }

    @AfterEach
    void nothingIsLeftBehind() throws Exception {
        threads.shutdownNow();
        proxy.close();
        server.close();
        if (pool != null) {
            pool.closeAsync().get(30, TimeUnit.SECONDS);
            PoolStats stats = pool.stats();
            assertThat(stats.totalDestroyed()).isEqualTo(stats.totalCreated());
            assertThat(stats.queued()).isZero();
        }
    }

    @Test
    void aServerThatIsDownStopsStartUpWithTheCause() {
        server.stop();

        assertThatThrownBy(() -> new ReadPoolMailTransportPool(new MailTransportFactory(server.account())))
                .isInstanceOf(ItemPreparationException.class)
                .hasRootCauseInstanceOf(ConnectException.class);
    }

    @Test
    void aStoppedServerFailsCallersWithTheCauseUntilItIsBack() throws Exception {
        startPool(server.account(), options -> {});
        server.stop();

        // Long enough for the back-off to reach its ceiling, where recovery is slowest.
        long longOutage = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
        List<Throwable> failures;
        do {
            failures = everyCallerFailsByItsTimeout();
        } while (System.nanoTime() - longOutage < 0);
        assertThat(failures).allSatisfy(failure -> assertThat(failure).hasRootCauseInstanceOf(ConnectException.class));

        server.start();
        assertRecovers(1);
    }

    @Test
    void aRestartBetweenLeasesFailsNoCaller() throws Exception {
        startPool(server.account(), options -> {});
        server.stop();
        server.start();

        assertRecovers(1);
        fromEveryCaller(() -> send("After"));

        assertThat(pool.stats().leaseExceptions()).isZero();
        assertThat(server.receivedSubjects()).filteredOn("After"::equals).hasSize(CALLERS);
    }

    @Test
    void aServerThatAllowsThreeConnectionsStillServesEveryCaller() throws Exception {
        proxy.limitConnections(3);
        startPool(proxy.account(), options -> options.min(3));
        List<Lease<MailTransport>> held = List.of(pool.lease(), pool.lease(), pool.lease());

        everyCallerFailsByItsTimeout();
        await().until(() -> pool.stats().creationFailure().isPresent());
        assertThat(everyCallerFailsByItsTimeout())
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(LeaseTimeoutException.class)
                        .hasStackTraceContaining("421"));

        held.forEach(Lease::release);
        fromEveryCaller(() -> send("Crowded"));
        assertThat(server.receivedSubjects()).filteredOn("Crowded"::equals).hasSize(CALLERS);
        assertThat(proxy.refused()).as("connections refused for 90 callers").isBetween(1, CALLERS);

        proxy.limitConnections(Integer.MAX_VALUE);
        assertRecovers(10);
    }

    @Test
    void aServerThatAcceptsAndNeverAnswersHoldsNoCallerPastItsTimeout() throws Exception {
        startPool(proxy.account(), options -> {});
        proxy.fallSilent();

        for (int round = 0; round < 4; round++) {
            assertThat(everyCallerFailsByItsTimeout()).hasOnlyElementsOfType(LeaseTimeoutException.class);
        }

        proxy.resume();
        assertRecovers(10);
    }

    @Test
    void connectionsThatStaySilentForEverDelayRecoveryByNoMoreThanThePreparationTimeout() throws Exception {
        // The first connection of a cold JVM may be slower than the short timeout, so start-up is left to retry.
        startPool(
                proxy.account(),
                options -> options.preparationTimeout(LEASE_TIMEOUT)
                        .failFast(false)
                        .max(40));
        proxy.fallSilent();

        for (int round = 0; round < 4; round++) {
            everyCallerFailsByItsTimeout();
        }
        await().until(() -> pool.stats().preparationExceptions() > 0);

        proxy.failOver();
        assertRecovers(1);
    }

    @Test
    void abortFreesThePlacesOfAFullPoolWhoseSocketsStaySilent() throws Exception {
        startPool(
                proxy.account(),
                options -> options.preparationTimeout(LEASE_TIMEOUT)
                        .failFast(false)
                        .min(2)
                        .max(2));
        await().until(() -> pool.stats().available() == 2);
        long destroyedBefore = pool.stats().totalDestroyed();
        proxy.fallSilent();
        everyCallerFailsByItsTimeout();

        proxy.failOver();

        // Well before the sockets' own timeout.
        await().atMost(Duration.ofSeconds(6)).until(() -> pool.stats().totalDestroyed() >= destroyedBefore + 2);
        assertRecovers(2);
    }

    private void startPool(SmtpAccount to, Consumer<PoolBuilder<MailTransport>> options) throws Exception {
        account = to;
        pool = new ReadPoolMailTransportPool(new MailTransportFactory(to), options);
        await().ignoreExceptions().until(() -> send("Before") != null);
    }

    private Receipt send(String subject) throws Exception {
        var message = account.compose(EmbeddedServer.mailbox(), subject, "");
        return pool.call(transport -> transport.send(message));
    }

    private List<Throwable> everyCallerFailsByItsTimeout() throws Exception {
        return fromEveryCaller(() -> {
            long start = System.nanoTime();
            Throwable failure = catchThrowable(() -> pool.lease(LEASE_TIMEOUT).release());
            assertThat(since(start)).isLessThan(LEASE_TIMEOUT.plus(SCHEDULING_SLACK));
            assertThat(failure).isInstanceOf(PoolException.class);
            return failure;
        });
    }

    /** The pool must lend that many working connections at once, within the promised time from now. */
    private void assertRecovers(int connections) throws Exception {
        long start = System.nanoTime();
        var leases = new ArrayList<Lease<MailTransport>>();
        try {
            while (leases.size() < connections && since(start).compareTo(RECOVERY) < 0) {
                try {
                    leases.add(pool.lease(LEASE_TIMEOUT));
                } catch (PoolException stillFailing) {
                    // An attempt that began before the server was back may fail this caller.
                }
            }
            assertThat(since(start)).as("recovery of %s", pool.stats()).isLessThan(RECOVERY);
            for (Lease<MailTransport> lease : leases) {
                lease.get().send(account.compose(EmbeddedServer.mailbox(), "Recovered", ""));
            }
        } finally {
            leases.forEach(Lease::release);
        }
        assertThat(server.receivedSubjects()).filteredOn("Recovered"::equals).hasSize(connections);
    }

    private <R> List<R> fromEveryCaller(Callable<R> caller) throws Exception {
        var results = new ArrayList<R>();
        for (Future<R> result : threads.invokeAll(Collections.nCopies(CALLERS, caller))) {
            results.add(result.get());
        }
        return results;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
