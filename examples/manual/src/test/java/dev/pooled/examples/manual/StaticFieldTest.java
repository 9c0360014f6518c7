package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import java.security.MessageDigest;
import org.junit.jupiter.api.Test;

class StaticFieldTest {
    static final Pool<MessageDigest> DIGESTS =
            Pool.builder(() -> MessageDigest.getInstance("SHA-256")).min(2).build();

    @Test
    void aLambdaFillsThePoolDuringInitialisation() {
        try (Pool<MessageDigest> pool = DIGESTS) {
            assertThat(pool.stats().available()).isEqualTo(2);
        }
    }
}
