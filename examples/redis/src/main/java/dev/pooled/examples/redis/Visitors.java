package dev.pooled.examples.redis;

/** Counts the distinct visitors of each page. Thread-safe. */
public final class Visitors {
    private static final String KEY_PREFIX = "pooled-example:visitors:";

    private final CacheJedisPool pool;

    /** Uses the given pool, which the caller closes. */
    public Visitors(CacheJedisPool pool) {
        this.pool = pool;
    }

    /** Notes a visit. If this throws, Redis may have it all the same; a set, unlike a counter, makes a retry safe. */
    public void add(String page, String visitor) {
        pool.run(redis -> redis.sadd(KEY_PREFIX + page, visitor));
    }

    /** Returns the number of distinct visitors so far. */
    public long count(String page) {
        return pool.call(redis -> redis.scard(KEY_PREFIX + page));
    }

    /** Deletes a page's visitors. */
    public void forget(String page) {
        try (CacheJedisClient redis = pool.client()) {
            redis.del(KEY_PREFIX + page);
        }
    }
}
