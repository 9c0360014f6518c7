package dev.pooled.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One process's two connections to Redis, for the script and for wake-ups. Its methods block, and one thread calls them.
 *
 * <p>After a failure the caller disconnects, and the next call connects anew. Lettuce's own reconnection notices neither a
 * silent link nor a master that has become a replica, and may pause for longer than places last.
 */
final class Link {
    /** The message that is meant for every pool. */
    static final String EVERYONE = "";

    private static final byte[] SCRIPT = readScript();
    private static final String DIGEST = Base16.digest(SCRIPT);

    private final String process = UUID.randomUUID().toString();
    private final RedisClient client;
    private final Settings settings;
    private final Consumer<String> onWakeUp;

    private @Nullable StatefulRedisConnection<String, String> commands;
    private @Nullable StatefulRedisPubSubConnection<String, String> wakeUps;
    private long sequence;
    private long pingedAt = System.nanoTime();

    Link(RedisClient client, Settings settings, Consumer<String> onWakeUp) {
        this.client = client;
        this.settings = settings;
        this.onWakeUp = onWakeUp;
    }

    private static byte[] readScript() {
        try (InputStream script = Objects.requireNonNull(Link.class.getResourceAsStream("limit.lua"))) {
            return script.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The name in Redis of this process's pool with that number. */
    String memberId(long number) {
        return process + ":" + number;
    }

    Answer report(String member, Report report) {
        return Answer.of(run(List.of(
                "report",
                member,
                ++sequence,
                settings.size(),
                settings.expiry().toMillis(),
                report.held(),
                report.inUse(),
                report.wanted(),
                report.wished())));
    }

    void assign(long plan, Map<String, Integer> shares) {
        List<Object> arguments = new ArrayList<>(List.of("assign", plan));
        shares.forEach((member, share) -> arguments.addAll(List.of(member, share)));
        run(arguments);
    }

    /** Withdraws this process's size. Without a connection, that is left to expire. */
    void leave() {
        if (commands != null) {
            run(List.of("leave", process));
        }
    }

    private List<Object> run(List<?> arguments) {
        if (commands == null || !commands.isOpen()) {
            var unused = disconnect();
            commands = client.connect();
            commands.setTimeout(settings.commandTimeout());
        }
        String[] values = new String[arguments.size() + 1];
        values[0] = settings.channel();
        for (int i = 0; i < arguments.size(); i++) {
            values[i + 1] = arguments.get(i).toString();
        }
        RedisCommands<String, String> redis = commands.sync();
        try {
            return redis.evalsha(DIGEST, ScriptOutputType.MULTI, settings.keys(), values);
        } catch (RedisNoScriptException firstUse) {
            return redis.eval(SCRIPT, ScriptOutputType.MULTI, settings.keys(), values);
        }
    }

    /** Must follow a report, since the script takes listeners without any data as a sign that data was lost. */
    void listen() {
        if (wakeUps == null || !wakeUps.isOpen()) {
            subscribe();
        } else if (System.nanoTime() - pingedAt > settings.expiry().toNanos()) {
            // A firewall may drop an idle connection and tell neither end.
            pingedAt = System.nanoTime();
            wakeUps.sync().ping();
        }
    }

    private void subscribe() {
        if (wakeUps != null) {
            wakeUps.close();
            wakeUps = null;
        }
        wakeUps = client.connectPubSub();
        wakeUps.setTimeout(settings.commandTimeout());
        wakeUps.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String member) {
                onWakeUp.accept(member);
            }
        });
        wakeUps.sync().subscribe(settings.channel(), settings.channel() + ":" + process);
        onWakeUp.accept(EVERYONE); // For whatever was missed.
    }

    /** Does not block, since a link that has failed may be slow to close. */
    CompletableFuture<Void> disconnect() {
        var closed = CompletableFuture.allOf(close(commands), close(wakeUps));
        commands = null;
        wakeUps = null;
        return closed;
    }

    private static CompletableFuture<Void> close(@Nullable StatefulRedisConnection<String, String> connection) {
        return connection == null ? CompletableFuture.completedFuture(null) : connection.closeAsync();
    }
}
