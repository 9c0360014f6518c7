/** A pool of Redis connections. Start at {@link dev.pooled.examples.redis.JedisFactory}. */
@NullMarked
package dev.pooled.examples.redis;

import org.jspecify.annotations.NullMarked;
