package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.reactor.ReactorPools;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class AsyncTest {
    @AutoClose
    private final Pool<Session> pool =
            Pool.builder(new AsyncSessionFactory("secret")).build();

    @Test
    void aFutureCompletesAfterTheRelease() {
        CompletableFuture<String> answer = pool.callAsync(session -> session.askAsync("why"));

        assertThat(answer.join()).isEqualTo("Answer to why");
        assertThat(pool.stats().leased()).isZero();
    }

    @Test
    void aMonoLeasesOnlyOnceItIsSubscribedTo() {
        Mono<String> answer = ReactorPools.withItem(pool, session -> Mono.fromFuture(session.askAsync("why")))
                .timeout(Duration.ofSeconds(30));

        assertThat(pool.stats().totalCreated()).isZero();
        assertThat(answer.block()).isEqualTo("Answer to why");
        assertThat(pool.stats().leased()).isZero();
    }
}
