package dev.pooled.examples.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pooled.redis.RedisSharedLimit;
import dev.pooled.servers.PostgresServer;
import dev.pooled.servers.RedisServer;
import dev.pooled.servers.Server;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FleetExampleTest {
    @Test
    void theBusyPodGetsTheConnectionsOfTheQuietOnesAndNoneIsRefused() throws Exception {
        try (RedisServer redis = RedisServer.launch();
                // With a short expiry, this soon ends the wait of a Redis that has just started.
                var first = RedisSharedLimit.connect(
                        redis.url(), "fleet-example", Pod.CONNECTIONS, Duration.ofSeconds(1))) {
            PostgresServer postgres = PostgresServer.launch("-c max_connections=20");
            await().until(() -> first.stats().granting());
            var example = new FleetExample(
                    "jdbc:postgresql://127.0.0.1:" + postgres.port + "/postgres?user=admin&password=" + Server.PASSWORD,
                    redis.url(),
                    Duration.ofMillis(Long.getLong("pooled.test.turnMillis", 1_000)));

            Result split = example.run(false);
            Result shared = example.run(true);

            System.out.println(FleetExample.compare(split, shared));
            assertThat(split.mostAtOnce()).isEqualTo(4);
            assertThat(shared.mostAtOnce()).isBetween(9, Pod.CONNECTIONS);
            assertThat(shared.refused()).isZero();
            assertThat(postgres.output()).contains("ready to accept").doesNotContain("too many clients");
        }
    }
}
