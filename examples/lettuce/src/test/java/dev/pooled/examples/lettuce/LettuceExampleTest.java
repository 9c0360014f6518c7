package dev.pooled.examples.lettuce;

import static dev.pooled.reactor.ReactorPools.withItem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Sinks;

@EnabledIf(
        value = "dev.pooled.examples.lettuce.RedisServer#isInstalledOrRequired",
        disabledReason = "redis-server is not on the PATH")
@Timeout(60)
class LettuceExampleTest {
    private RedisServer server;
    private RedisClient adminClient;
    private RedisCommands<String, String> admin;
    private LettuceFactory factory;
    private StatefulRedisConnectionPool pool;
    private Inbox inbox;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = RedisServer.start(folder);
        adminClient = RedisClient.create(server.address());
        admin = adminClient.connect().sync();
        factory = new LettuceFactory(server.address());
        pool = new StatefulRedisConnectionPool(
                factory, builder -> builder.min(1).max(1));
        inbox = new Inbox(pool, "inbox");
    }

    @AfterEach
    void onlyTheAdminStaysConnected() {
        try {
            pool.close();
            awaitClients("connected_clients:1");
        } finally {
            factory.close();
            adminClient.close();
            server.close();
        }
    }

    private void awaitClients(String line) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .untilAsserted(() -> assertThat(admin.info("clients").lines()).contains(line));
    }

    @Test
    void theExampleRuns() {
        assertThat(LettuceExample.run(server.address())).isEqualTo("Received nothing, then hello");
        assertThat(admin.dbsize()).isZero();
    }

    @Test
    void aTimedOutBlpopFreesItsPlaceAndTakesNoLaterMessage() {
        Sinks.Empty<Void> deadline = Sinks.empty();
        var impatient = inbox.receive().timeout(deadline.asMono()).toFuture();
        awaitClients("blocked_clients:1");
        var waitingForTheConnection = inbox.send("hello").toFuture();
        assertThat(pool.stats().queued()).isOne();

        deadline.tryEmitEmpty().orThrow();

        assertThatThrownBy(impatient::join).hasCauseInstanceOf(TimeoutException.class);
        assertThat(waitingForTheConnection.join()).isOne();
        awaitClients("blocked_clients:0");
        assertThat(inbox.receive().block()).isEqualTo("hello");
        assertThat(pool.stats().totalCreated()).isEqualTo(2);
    }

    @Test
    void aBlpopThatGetsItsMessageKeepsTheConnection() {
        var received = inbox.receive().toFuture();
        awaitClients("blocked_clients:1");

        admin.rpush("inbox", "hello");

        assertThat(received.join()).isEqualTo("hello");
        assertThat(inbox.send("again").block()).isOne();
        assertThat(pool.stats().totalCreated()).isOne();
    }

    @Test
    void anErrorReplyKeepsTheConnection() {
        admin.set("inbox", "not a list");

        assertThatThrownBy(inbox.send("hello")::block).isInstanceOf(RedisCommandExecutionException.class);

        admin.del("inbox");
        assertThat(inbox.send("hello").block()).isOne();
        assertThat(pool.stats().totalCreated()).isOne();
    }

    @Test
    void aTransactionThatWasLeftOpenIsDiscarded() {
        withItem(pool, redis -> Inbox.reactive(redis).multi()).block();

        assertThat(inbox.send("hello").block()).isOne();
        assertThat(pool.stats().totalCreated()).isOne();
    }

    @Test
    void aConnectionThatTheServerClosedIsReplacedUnnoticed() {
        assertThat(admin.clientKill(KillArgs.Builder.typeNormal())).isOne();

        assertThat(inbox.send("hello").block()).isOne();
        assertThat(pool.stats().totalCreated()).isEqualTo(2);
    }

    @Test
    void aResetThatGetsNoReplyIsAborted() {
        pool.close();
        pool = new StatefulRedisConnectionPool(
                factory, builder -> builder.max(1).preparationTimeout(Duration.ofSeconds(1)));

        // Nobody awaits this command, and the reset is stuck behind it.
        pool.run(redis -> {
            var unused = redis.async().blpop(0, "never");
        });

        assertThat(new Inbox(pool, "inbox").send("hello").block()).isOne();
        assertThat(pool.stats().totalCreated()).isEqualTo(2);
    }
}
