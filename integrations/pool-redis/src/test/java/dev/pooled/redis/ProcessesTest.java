package dev.pooled.redis;

import static dev.pooled.redis.MemberProcess.EXPIRY;
import static dev.pooled.redis.MemberProcess.SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.servers.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Real JVMs under full load, one Redis, and a server that counts their connections. */
@Order(1)
class ProcessesTest extends FleetFixture {
    private CountingServer server;

    private void awaitConnections(Integer... expected) {
        await().untilAsserted(
                        () -> assertThat(IntStream.range(0, expected.length).mapToObj(server.byClient::get))
                                .isEqualTo(List.of(expected)));
    }

    @Test
    void theLimitHoldsThroughEveryFaultExceptInItsOneWindow() throws Exception {
        server = closing(new CountingServer());
        RedisServer redis = redis();
        establish(redis.url(), name);
        var link = linkTo(redis);
        var first = closing(MemberProcess.start(0, redis.url(), name, server));
        var second = closing(MemberProcess.start(1, url(link), name, server));
        var third = closing(MemberProcess.start(2, redis.url(), name, server));
        first.begin();
        awaitConnections(6, 0, 0);
        second.begin();
        third.begin();
        awaitConnections(2, 2, 2);

        redis.stop();
        redis.start();
        RedisSharedLimit observer = limit(redis.url(), SIZE, EXPIRY);
        await().until(() -> observer.stats().granting());
        awaitConnections(2, 2, 2);

        third.signal("KILL");
        awaitConnections(3, 3, 0);
        assertThat(server.most).as("through a restart of Redis and a kill").hasValue(SIZE);

        second.signal("STOP");
        await().until(() -> server.byClient.get(0) == SIZE);
        second.signal("CONT");
        awaitConnections(3, 3, 0);
        assertThat(server.most.getAndSet(0))
                .as("by no more than the paused one held")
                .isLessThanOrEqualTo(SIZE + 3);

        link.goSilent();
        awaitConnections(6, 3, 0);
        link.heal();
        // Connections alone do not tell, since a member that is replacing items has fewer for a moment.
        var commands = commandsTo(redis);
        await().until(() ->
                commands.hlen(key("claims")) == 2 && Integer.parseInt(commands.hget(key("state"), "held")) <= SIZE);
        awaitConnections(3, 3, 0);
        assertThat(server.most.getAndSet(0))
                .as("by no more than the cut-off one held")
                .isEqualTo(SIZE + 3);

        first.finish();
        awaitConnections(0, 6, 0);
        second.finish();
        assertThat(server.most).as("once the window has closed").hasValue(SIZE);
        assertThat(server.open()).isZero();
    }
}
