package dev.pooled.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolOptions;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TimeTest {
    @Test
    void timeKeepsGrowingWhileTheClockWraps() {
        AtomicLong clock = new AtomicLong(Long.MAX_VALUE - 5);
        Time time = new Time(clock::get);

        clock.addAndGet(12);

        assertThat(time.now()).isEqualTo(12);
    }

    @Test
    void aDeadlineBeyondTheEndOfTimeIsNever() {
        assertThat(Time.after(7, 5)).isEqualTo(12);
        assertThat(Time.after(7, Time.NEVER - 6)).isEqualTo(Time.NEVER);
        assertThat(Time.nanos(PoolOptions.NO_LIMIT)).isEqualTo(Time.NEVER);
    }
}
