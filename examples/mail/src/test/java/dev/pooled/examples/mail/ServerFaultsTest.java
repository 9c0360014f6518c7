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

/** Real sockets and a real SMTP server. A caller that the pool fails to free from a silent one hangs its test. */
@Timeout(120)
class ServerFaultsTest {
    private static final int CALLERS = 30;
    private static final Duration LEASE_TIMEOUT = Duration.ofMillis(500);
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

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

        // Each round waits for another attempt, so the back-off grows to its ceiling.
        for (int round = 0; round < 8; round++) {
            everyCallerFails();
        }
        List<Throwable> failures = everyCallerFails();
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

        everyCallerFails();
        await().atMost(PATIENCE).until(() -> pool.stats().creationFailure().isPresent());
        assertThat(everyCallerFails())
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
        // Nothing but the caller's own timeout can bring it back.
        startPool(proxy.account(), options -> options.preparationTimeout(NEVER));
        proxy.fallSilent();

        for (int round = 0; round < 4; round++) {
            assertThat(everyCallerFails()).hasOnlyElementsOfType(LeaseTimeoutException.class);
        }

        proxy.resume();
        assertRecovers(10);
    }

    @Test
    void connectionsThatStaySilentForEverDoNotPreventRecovery() throws Exception {
        // The first connection of a cold JVM may be slower than the short timeout, so start-up is left to retry.
        startPool(
                proxy.account(),
                options -> options.preparationTimeout(LEASE_TIMEOUT)
                        .failFast(false)
                        .max(40));
        proxy.fallSilent();

        for (int round = 0; round < 4; round++) {
            everyCallerFails();
        }
        await().atMost(PATIENCE).until(() -> pool.stats().preparationExceptions() > 0);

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
        await().atMost(PATIENCE).until(() -> pool.stats().available() == 2);
        long destroyedBefore = pool.stats().totalDestroyed();
        proxy.fallSilent();
        everyCallerFails();

        proxy.failOver();

        await().atMost(PATIENCE).until(() -> pool.stats().totalDestroyed() >= destroyedBefore + 2);
        assertRecovers(2);
    }

    private void startPool(SmtpAccount to, Consumer<PoolBuilder<MailTransport>> options) throws Exception {
        account = to;
        pool = new ReadPoolMailTransportPool(new MailTransportFactory(to), options);
        await().atMost(PATIENCE).ignoreExceptions().until(() -> send("Before") != null);
    }

    private Receipt send(String subject) throws Exception {
        var message = account.compose(EmbeddedServer.mailbox(), subject, "");
        return pool.call(transport -> transport.send(message));
    }

    private List<Throwable> everyCallerFails() throws Exception {
        return fromEveryCaller(() -> {
            Throwable failure = catchThrowable(() -> pool.lease(LEASE_TIMEOUT).release());
            assertThat(failure).isInstanceOf(PoolException.class);
            return failure;
        });
    }

    /** The pool must lend that many working connections at once. {@code OutageTest} shows how soon, on a test clock. */
    private void assertRecovers(int connections) throws Exception {
        var leases = new ArrayList<Lease<MailTransport>>();
        try {
            while (leases.size() < connections) {
                // An attempt that began before the server was back may still fail a caller.
                await().atMost(PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .pollInSameThread()
                        .ignoreExceptionsInstanceOf(PoolException.class)
                        .until(() -> leases.add(pool.lease(LEASE_TIMEOUT)));
            }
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
}
