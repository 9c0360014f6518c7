package dev.pooled.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LingerTest {
    private final AtomicLong now = new AtomicLong();
    private final Linger linger = new Linger(now::get);

    private boolean readAt(long second) {
        now.set(TimeUnit.SECONDS.toNanos(second));
        return linger.noteReading();
    }

    @ParameterizedTest
    @CsvSource({"100 200 300, true", "10 20 30 40 299, false", "3600 7200, false", "3600 3600 3600 7200, false"})
    void itTakesThreeSeparateReadingsAndFiveMinutes(String seconds, boolean over) {
        linger.restart();
        boolean last = false;
        for (String second : seconds.split(" ", -1)) {
            last = readAt(Long.parseLong(second));
        }

        assertThat(last).isEqualTo(over);
        assertThat(linger.tryStop()).isEqualTo(over);
    }

    @Test
    void anotherCloseBeginsTheWaitAgain() {
        linger.restart();
        readAt(100);
        readAt(200);
        assertThat(readAt(300)).isTrue();

        linger.restart();

        assertThat(linger.tryStop()).isFalse();
        assertThat(readAt(900)).isFalse();
    }
}
