package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.KeyedPool;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.SharedLimit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyedPoolsTest {
    @Test
    void eachKeyHasItsOwnItems() {
        KeyedPool<String, Session> pool = KeyedPool.builder((String password) -> new Session(password))
                .max(50)
                .maxPerKey(3)
                .build();
        try (pool) {
            String answer = pool.call("first", session -> session.ask("anything"));

            assertThat(answer).isEqualTo("Answer to anything");
            assertThat(pool.<String, RuntimeException>call("second", Session::password))
                    .isEqualTo("second");
            assertThat(pool.keys()).containsExactlyInAnyOrder("first", "second");
        }
    }

    @Test
    void aPoolTakesThePlaceOfAnothersIdleItem() {
        var factory = new SessionFactory(() -> "password");
        SharedLimit limit = SharedLimit.of(20);
        Pool<Session> reads = Pool.builder(factory).name("Reads").limit(limit).build();
        Pool<Session> writes = Pool.builder(factory).name("Writes").limit(limit).build();
        try (reads;
                writes) {
            Stream.generate(reads::lease).limit(20).toList().forEach(Lease::release);

            writes.lease().release();

            assertThat(reads.stats().allocated()).isLessThan(20);
            assertThat(writes.stats().allocated()).isOne();
        }
    }
}
