package dev.pooled.redis;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

/** Runs alone, since Lettuce's log does not say which limit a line is about. */
@Isolated
class ClosingTest extends FleetFixture {
    @Test
    void aCleanCloseLogsNoWarning() throws Exception {
        String url = redis().url();
        var lettuce = (Logger) LoggerFactory.getLogger("io.lettuce");
        var log = new ListAppender<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent line) {
                line.prepareForDeferredProcessing();
                super.append(line);
            }
        };
        log.start();
        lettuce.setLevel(Level.WARN);
        lettuce.addAppender(log);
        closing((AutoCloseable) () -> {
            lettuce.detachAppender(log);
            lettuce.setLevel(null);
        });

        for (int round = 0; round < 10; round++) {
            try (var limit = RedisSharedLimit.connect(url, name, 1, SHORT_EXPIRY);
                    var pool = builder(limit).min(1).build()) {
                assertThat(pool.stats().totalCreated()).isEqualTo(1);
            }
        }

        // On this thread, the clients of earlier tests may still be trying to reconnect.
        CompletableFuture<String> sharedTimer = new CompletableFuture<>();
        RESOURCES
                .timer()
                .newTimeout(due -> sharedTimer.complete(Thread.currentThread().getName()), 0, TimeUnit.SECONDS);
        assertThat(log.list)
                .filteredOn(line -> !line.getThreadName().equals(sharedTimer.join()))
                .isEmpty();
    }
}
