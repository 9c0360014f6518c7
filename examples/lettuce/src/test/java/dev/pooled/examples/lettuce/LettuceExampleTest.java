package dev.pooled.examples.lettuce;

import static dev.pooled.reactor.ReactorPools.withItem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.PoolBuilder;
import dev.pooled.servers.RedisServer;
import dev.pooled.servers.SilentProxy;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisReadOnlyException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Sinks;

@Timeout(60)
class LettuceExampleTest {
    private RedisServer server;
    private RedisClient adminClient;
    private RedisCommands<String, String> admin;
    private LettuceFactory factory;
    private StatefulRedisConnectionPool pool;
    private Inbox inbox;

    @BeforeEach
    void start() throws Exception {
        server = RedisServer.launch();
        adminClient = RedisClient.create(RedisURI.create(server.url()));
        admin = adminClient.connect().sync();
        factory = new LettuceFactory(RedisURI.create(server.url()));
        pool = new StatefulRedisConnectionPool(
                factory, builder -> builder.min(1).max(1));
        inbox = new Inbox(pool, "inbox");
    }

    @AfterEach
    void onlyTheAdminStaysConnected() {
        if (server == null) {
            return; // Skipped, for want of Redis.
        }
        try {
            pool.close();
            awaitClients("connected_clients:1");
        } finally {
            factory.close();
            adminClient.close();
            server.close();
        }
    }

    private void restartPool(String url, Consumer<PoolBuilder<StatefulRedisConnection<String, String>>> options) {
        pool.close();
        factory.close();
        factory = new LettuceFactory(RedisURI.create(url));
        pool = new StatefulRedisConnectionPool(
                factory, builder -> options.accept(builder.min(1).max(1)));
        inbox = new Inbox(pool, "inbox");
    }

    private void awaitClients(String line) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .untilAsserted(() -> assertThat(admin.info("clients").lines()).contains(line));
    }

    @Test
    void theExampleRuns() {
        assertThat(LettuceExample.run(RedisURI.create(server.url()))).isEqualTo("Received nothing, then hello");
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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextHolderIsInTheDatabaseOfTheUri(boolean leavesATransactionOpen) {
        restartPool(server.url() + "/5", builder -> {});
        pool.run(redis -> {
            redis.sync().select(3);
            if (leavesATransactionOpen) {
                redis.sync().multi();
            }
        });

        inbox.send("hello").block();

        admin.select(5);
        assertThat(admin.lrange("inbox", 0, -1)).containsExactly("hello");
        assertThat(pool.stats().totalCreated()).isOne();
    }

    @Test
    void aFailoverBetweenLeasesFailsNoCaller() throws Exception {
        try (var successor = RedisServer.launch();
                var name = new SilentProxy(server.port)) {
            restartPool("redis://127.0.0.1:" + name.port(), builder -> {});
            name.moveTo(successor.port);
            admin.replicaof("127.0.0.1", successor.port);

            assertThat(inbox.send("hello").block()).isOne();
            assertThat(pool.stats().totalCreated()).isEqualTo(2);
        }
    }

    @Test
    void aReadonlyReplyRetiresTheConnectionEvenIfChecksAreSkipped() throws Exception {
        try (var successor = RedisServer.launch();
                var name = new SilentProxy(server.port)) {
            restartPool(
                    "redis://127.0.0.1:" + name.port(), builder -> builder.skipReadyCheckWithin(Duration.ofHours(1)));
            name.moveTo(successor.port);
            admin.replicaof("127.0.0.1", successor.port);

            assertThatThrownBy(inbox.send("refused")::block).isInstanceOf(RedisReadOnlyException.class);

            assertThat(inbox.send("written").block()).isOne();
        }
    }

    @Test
    void anAddressThatStillLeadsToTheReplicaIsNamed() throws Exception {
        try (var successor = RedisServer.launch()) {
            admin.replicaof("127.0.0.1", successor.port);

            assertThatThrownBy(() -> restartPool("redis://default:secret@127.0.0.1:" + server.port, builder -> {}))
                    .rootCause()
                    .hasMessageEndingWith("127.0.0.1:" + server.port + " is not a primary")
                    .hasMessageNotContaining("secret");
        }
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
