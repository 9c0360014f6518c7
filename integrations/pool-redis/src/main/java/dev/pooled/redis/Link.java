package dev.pooled.redis;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process's dealings with the script, from joining the limit until leaving it. One thread calls its methods.
 *
 * <p>After any failure the caller drops the connection, and another is made. That is also how a silent link, a master that
 * has become a replica and a slot that has moved are left behind.
 */
final class Link {
    /** Stands for all pools in a wake-up, and for none in a report. */
    static final long PROCESS = 0;

    private static final byte[] SCRIPT = readScript();
    private static final String DIGEST = Base16.digest(SCRIPT);

    /** Drawn on joining, so that the copies of a process that are restored from one checkpoint differ. */
    private final String process = UUID.randomUUID().toString();

    private final Route route;
    private final Settings settings;
    private final LongConsumer onWakeUp;
    private final Runnable onChange;

    private Dialer dialer;
    private @Nullable Connection connection;

    /** Where this connection vouches for its server. It is null until the connection has reported. */
    private @Nullable String witnessChannel;

    /** Whether Redis has ever answered, and so may be counting down to this process's expiry. */
    private boolean hasJoined;

    private long answeredAt;
    private long pingedAt;
    private long sequence;

    /** {@code onChange} hears that {@link #connect} has news. */
    Link(Route route, Settings settings, LongConsumer onWakeUp, Runnable onChange) {
        this.route = route;
        this.settings = settings;
        this.onWakeUp = onWakeUp;
        this.onChange = onChange;
        this.dialer = new Dialer(route, settings, onChange);
    }

    private static byte[] readScript() {
        try (InputStream script = Objects.requireNonNull(Link.class.getResourceAsStream("limit.lua"))) {
            return script.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns whether there is a connection, without blocking. If not, call it again within {@link #nextAttemptIn}. */
    boolean connect() throws Throwable {
        if (connection != null && connection.ended.isDone()) {
            drop();
        }
        if (connection == null) {
            Connection made = dialer.poll(
                    hasJoined ? settings.headStartNanos(System.nanoTime() - answeredAt) : Settings.PATIENCE.toNanos());
            if (made == null) {
                return false;
            }
            connection = made;
            var unused = made.ended.thenRun(onChange);
        }
        return true;
    }

    long nextAttemptIn() {
        return dialer.dueIn();
    }

    /** Whether the connection has yet to make its first report. */
    boolean isNew() {
        return witnessChannel == null;
    }

    /** Gives up the connection, if there is one. Attempts to make one go on. */
    void drop() {
        if (connection != null) {
            Dialer next = new Dialer(route, settings, onChange);
            next.retrySoon();
            var unused = dialer.close();
            dialer = next;
            connection = null;
            witnessChannel = null;
        }
    }

    Answer report(long pool, Report report) {
        Connection current = Objects.requireNonNull(connection);
        Duration timeout = hasJoined ? settings.commandTimeout() : Settings.PATIENCE;
        current.commands.setTimeout(timeout);
        current.wakeUps.setTimeout(timeout);
        Answer answer = Answer.of(run(List.of(
                "report",
                process + ":" + pool,
                current.server.id(),
                isNew() ? 0 : 1,
                // To a process that has used the name, missing keys are lost keys.
                hasJoined ? 0 : current.server.soleKeeperFor().toMillis(),
                ++sequence,
                settings.size(),
                settings.expiry().toMillis(),
                report.held(),
                report.inUse(),
                report.wanted(),
                report.wished(),
                report.stuck(),
                report.creating() ? 1 : 0)));
        hasJoined = true;
        answeredAt = System.nanoTime();
        if (answer.held() > report.held()) {
            current.server.requireStillBehind(current.commands.sync());
        }
        listen(current, answer.witnessChannel());
        if (current.ended.isDone()) {
            throw new RedisLimitException("the connection was closed", null);
        }
        return answer;
    }

    void assign(long plan, Map<String, Integer> shares) {
        List<Object> arguments = new ArrayList<>(List.of("assign", plan));
        shares.forEach((member, share) -> arguments.addAll(List.of(member, share)));
        run(arguments);
    }

    /** Withdraws this process's size, and disconnects for good. Without a connection, the size is left to expire. */
    void leave() {
        try {
            if (!isNew()) {
                run(List.of("leave", process));
            }
        } finally {
            // Or the client's shutdown would close the connections again, with a warning.
            Background.briefly(dialer.close()).join();
            route.close();
        }
    }

    private List<Object> run(List<?> arguments) {
        String[] values = Stream.concat(Stream.of(settings.channel()), arguments.stream())
                .map(Object::toString)
                .toArray(String[]::new);
        RedisCommands<String, String> redis =
                Objects.requireNonNull(connection).commands.sync();
        try {
            return redis.evalsha(DIGEST, ScriptOutputType.MULTI, settings.keys(), values);
        } catch (RedisNoScriptException firstUse) {
            return redis.eval(SCRIPT, ScriptOutputType.MULTI, settings.keys(), values);
        }
    }

    /** Must follow a report, since the script takes a listener as a sign that this server has heard from it. */
    private void listen(Connection current, String channel) {
        var wakeUps = current.wakeUps.sync();
        if (witnessChannel == null) {
            current.wakeUps.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String from, String member) {
                    onWakeUp.accept(
                            member.isEmpty() ? PROCESS : Long.parseLong(member.substring(process.length() + 1)));
                }
            });
            wakeUps.subscribe(settings.channel(), settings.channel() + ":" + process, channel);
            pingedAt = answeredAt;
            onWakeUp.accept(PROCESS); // For whatever was missed.
        } else if (!channel.equals(witnessChannel)) {
            wakeUps.subscribe(channel);
            wakeUps.unsubscribe(witnessChannel);
        } else if (answeredAt - pingedAt > settings.expiry().toNanos()) {
            // A firewall may drop an idle connection and tell neither end.
            pingedAt = answeredAt;
            wakeUps.ping();
        }
        witnessChannel = channel;
    }
}
