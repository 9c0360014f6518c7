package app.redis;

import dev.pooled.Pool;
import dev.pooled.redis.RedisSharedLimit;

/** Takes one place of a limit in the Redis at {@code REDIS_URL}, with none of the jar's optional libraries. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        try (var limit = RedisSharedLimit.connect(System.getenv("REDIS_URL"), "consumer", 3);
                Pool<StringBuilder> pool = Pool.builder(StringBuilder::new).max(1).limit(limit).build()) {
            pool.run(text -> System.out.println(limit.stats().held() + " of " + limit.stats().size() + " places held"));
        }
    }
}
