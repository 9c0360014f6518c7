package dev.pooled.redis;

import org.jspecify.annotations.Nullable;

/** Why a {@link RedisSharedLimit} grants no places. It is the cause of a failed start or of a lease's timeout. */
public final class RedisLimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RedisLimitException(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }
}
