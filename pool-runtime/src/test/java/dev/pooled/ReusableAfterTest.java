package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.text.ParseException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReusableAfterTest {
    private final PoolBuilder<Object> builder = Pool.builder(new ItemFactory<Object>() {
                @Override
                public Object create() {
                    return new Object();
                }

                @Override
                public boolean isReusableAfter(Throwable failure) {
                    return failure instanceof ArithmeticException;
                }
            })
            .max(1);

    @Test
    void keepsTheItemAfterAListedTypeASubclassOrWhatTheFactoryAccepts() {
        try (Pool<Object> pool =
                builder.reusableAfter(IOException.class, ParseException.class).build()) {
            assertThat(survives(pool, new ParseException("", 0))).isTrue();
            assertThat(survives(pool, new EOFException())).isTrue();
            assertThat(survives(pool, new ArithmeticException())).isTrue();
            assertThat(survives(pool, new IllegalStateException(new IOException())))
                    .isFalse();
        }
    }

    @Test
    void appliesToAFailedStage() {
        try (Pool<Object> pool = builder.reusableAfter(IOException.class).build()) {
            Object first = pool.call(item -> item);

            assertThat(pool.callAsync(item ->
                            CompletableFuture.failedFuture(new IOException()).copy()))
                    .isCompletedExceptionally();

            assertThat(pool.<Object, RuntimeException>call(item -> item)).isSameAs(first);
        }
    }

    @Test
    void aLaterCallOverridesAnEarlierOne() {
        try (Pool<Object> pool =
                builder.reusableAfter(IOException.class).reusableAfter().build()) {
            assertThat(survives(pool, new IOException())).isFalse();
        }
    }

    private static boolean survives(Pool<Object> pool, Exception failure) {
        Object before = pool.call(item -> item);
        assertThatThrownBy(() -> pool.run(item -> {
                    throw failure;
                }))
                .isSameAs(failure);
        return pool.call(before::equals);
    }
}
