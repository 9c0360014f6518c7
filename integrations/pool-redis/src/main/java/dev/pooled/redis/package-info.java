/** One limit on the items of many processes, kept in Redis. Start at {@link dev.pooled.redis.RedisSharedLimit}. */
@NullMarked
package dev.pooled.redis;

import org.jspecify.annotations.NullMarked;
