package dev.pooled.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.servers.RedisServer;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Load moves, pools come and go, and Redis fails, in an order that a seed decides. No member is silent for an expiry. */
@Tag("soak")
class RandomFaultsTest extends FleetFixture {
    private static final int SIZE = 7;
    private static final int MEMBERS = 5;
    private static final Duration EXPIRY = Duration.ofSeconds(3);

    private final Random random = new Random(Long.getLong("pooled.test.seed", 1));

    @Test
    void theLimitIsNeverExceededAndNoPlaceIsLost() throws Exception {
        RedisServer redis = redis();
        List<RedisSharedLimit> limits = new ArrayList<>();
        List<Pool<Object>> pools = new ArrayList<>();
        List<Load> loads = new ArrayList<>();
        for (int i = 0; i < MEMBERS; i++) {
            limits.add(limit(redis.url(), SIZE, EXPIRY));
            pools.add(wearingOut(limits.get(i)));
            loads.add(closing(new Load(pools.get(i), 2)));
        }

        for (int step = 0; step < 150; step++) {
            int member = random.nextInt(MEMBERS);
            loads.get(member).close();
            if (random.nextInt(4) == 0) {
                pools.get(member).close();
                pools.set(member, wearingOut(limits.get(member)));
            }
            Load load = closing(new Load(pools.get(member), 1 + random.nextInt(SIZE)));
            loads.set(member, load);
            injectFault(redis);
            await().until(() -> load.leases.get() >= 20);
            assertThat(items.most).as("step %d", step).hasValueLessThanOrEqualTo(SIZE);
        }

        loads.forEach(Load::close);
        hold(pool(limits.get(0)), SIZE);
        assertThat(items.most).hasValue(SIZE);
    }

    private Pool<Object> wearingOut(RedisSharedLimit limit) {
        return closing(
                builder(limit).maxUses(30).leaseTimeout(BRIEFLY).failFast(false).build());
    }

    private void injectFault(RedisServer redis) throws Exception {
        try (RedisClient client = RedisClient.create(redis.url())) {
            var commands = client.connect().sync();
            switch (random.nextInt(30)) {
                case 0 -> {
                    redis.stop();
                    redis.start();
                }
                case 1 -> commands.flushall();
                case 2, 3 -> commands.save();
                case 4, 5 -> commands.scriptFlush();
                case 6, 7, 8 -> commands.clientKill(KillArgs.Builder.typeNormal());
                case 9, 10, 11 -> commands.clientKill(KillArgs.Builder.typePubsub());
                default -> {}
            }
        }
    }
}
