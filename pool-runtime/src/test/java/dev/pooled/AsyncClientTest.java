package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.support.ClientLease;
import dev.pooled.support.GeneratedPool;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The leases behind generated clients, in async code. */
class AsyncClientTest extends PoolFixture {
    private final class Clients extends GeneratedPool<CountedItem> {
        Clients() {
            super(
                    CountedItem.class,
                    "Item",
                    factory,
                    builder -> builder.min(1).max(1),
                    builder -> builder.environment(environment));
        }

        CompletableFuture<ClientLease<CountedItem>> clientAsync() {
            return leaseForClientAsync(lease -> lease);
        }
    }

    private Clients clients;

    @BeforeEach
    void startClients() {
        clients = new Clients();
        pool = clients;
        endCheck.watch(pool);
    }

    private ClientLease<CountedItem> client() {
        return resultOf(clients.clientAsync());
    }

    @Test
    void aClientThatWasDroppedUnusedGoesBack() {
        untilCollected("the client", List.of(new WeakReference<>(client())));

        assertThat(pool.stats()).returns(1, PoolStats::available).returns(0L, PoolStats::suspectedLeaks);
    }

    @Test
    void aClientThatIsOnlyWaitingForItsStageIsNeitherTakenBackNorReported() {
        CompletableFuture<String> work = new CompletableFuture<>();
        untilCollected("the client", List.of(sendAndClose(work)));

        assertThat(pool.stats()).returns(1, PoolStats::leased).returns(0L, PoolStats::suspectedLeaks);
        work.complete("done");
    }

    private WeakReference<Object> sendAndClose(CompletableFuture<String> work) {
        try (ClientLease<CountedItem> client = client()) {
            client.item().use();
            var unused = client.relay(work, value -> value);
            return new WeakReference<>(client);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theThreadThatCompletesAStageDoesNotRunReset(boolean closedInContinuation) {
        ClientLease<CountedItem> client = client();
        CompletableFuture<String> work = new CompletableFuture<>();
        var sent = client.relay(work, value -> value).whenComplete((value, failure) -> client.close());
        if (!closedInContinuation) {
            client.close();
        }
        Gate reset = factory.blockNext(Hook.RESET);

        work.complete("done");

        reset.awaitArrivals(1);
        reset.open();
        assertThat(resultOf(sent)).isEqualTo("done");
        awaitStat(PoolStats::available, 1);
    }
}
