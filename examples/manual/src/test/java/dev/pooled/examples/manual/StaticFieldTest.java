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
    static final class Sha256Factory implements ItemFactory<MessageDigest> {
        @Override
        public MessageDigest create() throws NoSuchAlgorithmException {
            return MessageDigest.getInstance("SHA-256");
        }
    }

    static final class WithAFactoryClass {
        static final Pool<MessageDigest> DIGESTS =
                Pool.builder(new Sha256Factory()).min(2).build();
    }

    static final class FilledInTheBackground {
        static final Pool<MessageDigest> DIGESTS = Pool.builder(() -> MessageDigest.getInstance("SHA-256"))
                .min(2)
                .failFast(false)
                .build();
    }

    static final class WaitingForItself {
        static final Pool<MessageDigest> DIGESTS = Pool.builder(() -> MessageDigest.getInstance("SHA-256"))
                .min(2)
                .creationTimeout(Duration.ofMillis(200))
                .closeTimeout(Duration.ZERO)
                .build();
    }

    @Test
    void aSeparateFactoryClassFillsThePoolDuringInitialisation() {
        try (Pool<MessageDigest> pool = WithAFactoryClass.DIGESTS) {
            assertThat(pool.stats().available()).isEqualTo(2);
        }
    }

    @Test
    void aLambdaWorksWithoutFailFast() {
        try (Pool<MessageDigest> pool = FilledInTheBackground.DIGESTS) {
            assertThat(pool.call(MessageDigest::getAlgorithm)).isEqualTo("SHA-256");
        }
    }

    @Test
    void aLambdaWithFailFastEndsInACreationTimeout() {
        assertThatThrownBy(() -> WaitingForItself.DIGESTS.close())
                .isInstanceOf(ExceptionInInitializerError.class)
                .cause()
                .isInstanceOf(ItemCreationException.class)
                .hasMessageContainingAll("static initialiser", "failFast");
    }
}
