package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.Lease;
import dev.pooled.PoolClosedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class GracefulShutdownTest {
    static void shutDown(ExecutorService workers, SessionPool pool) throws InterruptedException {
        try (pool) {
            workers.shutdown();
            if (!workers.awaitTermination(30, TimeUnit.SECONDS)) {
                workers.shutdownNow();
            }
        }
    }

    @Test
    void workAcceptedBeforeTheShutdownIsAllDone() throws Exception {
        var pool = new SessionPool(new SessionFactory(() -> "secret"));
        ExecutorService workers = Executors.newFixedThreadPool(20);
        var answers = new ArrayList<Future<String>>();
        for (int i = 0; i < 50; i++) {
            answers.add(workers.submit(() -> pool.call(session -> {
                await().pollDelay(Duration.ZERO).until(workers::isShutdown);
                return session.ask("last");
            })));
        }

        shutDown(workers, pool);

        for (Future<String> answer : answers) {
            assertThat(answer.get()).isEqualTo("Answer to last");
        }
        assertThat(pool.isClosed()).isTrue();
        assertThat(pool.stats().totalDestroyed()).isEqualTo(pool.stats().totalCreated());
    }

    @Test
    void aHolderThatOutlastsTheCloseKeepsItsItemUntilItReleases() throws Exception {
        var pool = new SessionPool(new SessionFactory(() -> "secret"), options -> options.closeTimeout(Duration.ZERO));
        Lease<Session> holder = pool.lease();
        Session session = holder.get();

        pool.close();
        CompletableFuture<Void> allDestroyed = pool.closeAsync();

        assertThatThrownBy(pool::lease).isInstanceOf(PoolClosedException.class);
        assertThat(session.isOpen()).isTrue();
        assertThat(allDestroyed).isNotDone();
        holder.release();
        allDestroyed.get(30, TimeUnit.SECONDS);
        assertThat(session.isOpen()).isFalse();
    }
}
