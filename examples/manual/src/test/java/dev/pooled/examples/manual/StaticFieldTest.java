package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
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
