package dev.pooled.redis;

import dev.pooled.redis.RedisSharedLimit.Stats;
import java.util.List;
import java.util.function.ToIntFunction;

/** A gauge of a limit, as every metrics library gets it. */
record Meter(String name, String description, ToIntFunction<Stats> value) {
    static final String TAG = "limit";

    static final List<Meter> ALL = List.of(
            new Meter("pool.limit.size", "Places of the whole limit", Stats::size),
            new Meter("pool.limit.held", "Places that this process holds", Stats::held),
            new Meter("pool.limit.fleet.held", "Places that all processes hold", Stats::heldByAll),
            new Meter("pool.limit.waiting", "Places that this process waits for", Stats::waitedFor),
            new Meter("pool.limit.fleet.waiting", "Places that all processes wait for", Stats::waitedForByAll),
            new Meter("pool.limit.granting", "1 while Redis grants places, or 0", stats -> stats.granting() ? 1 : 0));

    int read(RedisSharedLimit limit) {
        return value.applyAsInt(limit.stats());
    }
}
