package dev.pooled.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.servers.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What members do while Redis is away, and when it is back. */
@Execution(ExecutionMode.CONCURRENT)
class OutageTest extends FleetFixture {
    private RedisServer redis;

    @BeforeEach
    void startRedis() throws Exception {
        redis = redis();
        establish(redis.url(), name);
    }

    @Test
    void whileRedisIsDownAMemberWorksAndReplacesItemsButDoesNotGrow() throws Exception {
        List<String> log = log();
        RedisSharedLimit limit = limit(redis.url(), 10, SHORT_EXPIRY);
        Pool<Object> pool = pool(limit);
        List<Lease<Object>> leases = hold(pool, 2);

        redis.stop();
        await().until(() -> !limit.stats().granting());
        leases.get(0).close();
        leases.get(1).invalidate();
        await().until(() -> limit.stats().held() == 1);
        hold(pool, 2);

        assertThat(items.created).hasValue(3);
        assertThat(pool.tryLease()).isEmpty();
        assertThatThrownBy(() -> pool.lease(BRIEFLY))
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContaining("has not answered")
                .cause()
                .isInstanceOf(RedisLimitException.class)
                .hasMessageContaining("cannot use Redis at 127.0.0.1:" + redis.port);
        assertThat(log).singleElement().asString().startsWith("WARNING");

        redis.start();
        hold(pool, 1);
        assertThat(log).anyMatch(line -> line.endsWith("again"));
    }

    @Test
    void anItemThatBreaksBeforeACutIsNoticedCanBeReplaced() throws Exception {
        var link = linkTo(redis);
        RedisSharedLimit limit = limit(url(link), 10, SHORT_EXPIRY);
        Pool<Object> pool = pool(limit);
        Lease<Object> lease = pool.lease();

        link.goSilent();
        // Right after an answer, the link counts as alive.
        await().during(BRIEFLY).until(() -> limit.stats().held() == 1);
        lease.invalidate();
        await().until(() -> !limit.stats().granting());

        hold(pool, 1);
        assertThat(items.created).hasValue(2);
        link.close();
    }

    enum Loss {
        RESTART,
        RESTART_FROM_AN_OLD_SNAPSHOT,
        FLUSH,
        EVICTION_OF_ONE_KEY
    }

    @ParameterizedTest
    @EnumSource
    void afterRedisLosesDataNothingIsGrantedUntilMembersHaveReported(Loss loss) throws Exception {
        Duration expiry = Duration.ofSeconds(4);
        var commands = commandsTo(redis);
        if (loss == Loss.RESTART_FROM_AN_OLD_SNAPSHOT) {
            commands.save();
        }
        var link = linkTo(redis);
        hold(pool(limit(url(link), 3, expiry)), 2);

        // The holder is slow to find Redis again, and a newcomer is there first.
        link.goSilent();
        switch (loss) {
            case FLUSH -> commands.flushall();
            case EVICTION_OF_ONE_KEY -> commands.del("pooled:v1:{" + name + "}:claims");
            default -> {
                redis.stop();
                redis.start();
            }
        }
        RedisSharedLimit newcomer = limit(redis.url(), 3, expiry);
        Pool<Object> pool = closing(builder(newcomer).failFast(false).build());
        var first = pool.leaseAsync();
        var second = pool.leaseAsync();
        await().until(() -> newcomer.stats().waitedForByAll() > 0 || first.isDone());
        assertThat(first).isNotDone();
        link.heal();

        closing(first.join());
        await().until(() -> newcomer.stats().heldByAll() == 3);
        assertThat(second).isNotDone();
        assertThat(items.most).hasValue(3);
    }

    @Test
    void aTimeoutSaysThatRedisIsWaitingForReports() {
        Pool<Object> pool = pool(limit(redis.url(), 3, NO_EXPIRY));
        hold(pool, 1);

        commandsTo(redis).flushall();

        await().untilAsserted(() -> assertThatThrownBy(() -> pool.lease(BRIEFLY))
                .cause()
                .hasMessageContaining("until its members have had time to report"));
    }

    @Test
    void whenAllWereCutOffTheFirstBackDoesNotTakeThePlacesOfTheOthers() throws Exception {
        Duration expiry = Duration.ofSeconds(3);
        var early = linkTo(redis);
        var late = linkTo(redis);
        RedisSharedLimit first = limit(url(early) + "?timeout=1s", 2, expiry);
        Pool<Object> pool = pool(first);
        hold(pool, 1);
        hold(pool(limit(url(late) + "?timeout=1s", 2, expiry)), 1);
        var commands = commandsTo(redis);

        early.goSilent();
        late.goSilent();
        var waiting = pool.leaseAsync();
        await().until(() -> commands.zrangeWithScores("pooled:v1:{" + name + "}:deadlines", -1, -1)
                        .get(0)
                        .getScore()
                < Long.parseLong(commands.time().get(0)) * 1000.0);
        early.heal();
        await().until(() -> first.stats().granting());

        assertThat(first.stats().heldByAll()).isEqualTo(2);
        assertThat(waiting).isNotDone();
        assertThat(items.most).hasValue(2);
        late.close();
    }
}
