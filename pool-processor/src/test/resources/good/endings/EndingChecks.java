package endings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.script.ScriptException;
import reactor.core.publisher.Mono;

public class EndingChecks {
    interface Closing {
        CompletableFuture<Void> closeAsync();

        void bye();
    }

    @Pooled(defaultFactory = true, max = 1, facade = Closing.class, retiredBy = "bye", reusableAfter = ScriptException.class)
    static class Session implements Closing {
        private boolean closed;

        public CompletableFuture<Void> closeAsync() {
            closed = true;
            return CompletableFuture.completedFuture(null);
        }

        public boolean wasClosed() { return closed; }

        public CompletableFuture<String> send(CompletableFuture<String> work) { return work; }

        public void eval(Exception failure) throws Exception { throw failure; }

        public void bye() {}

        public void disconnect() {}

        public void quit() {}

        public void logout() {}

        public void logOff() {}

        public void disconnectAsync() {}

        public void shutdownGracefully() {}

        public void closePath() {}
    }

    @Pooled(defaultFactory = true, max = 1)
    static class Reactive {
        final AtomicBoolean closed = new AtomicBoolean();

        public Mono<Void> closeAsync() { return Mono.fromRunnable(() -> closed.set(true)); }
    }

    @Pooled(max = 2, min = 2)
    interface Channels extends ItemFactory<Channel> {}

    @Pooled(guard = RedisAsyncCommands.class)
    interface Lettuce extends ItemFactory<StatefulRedisConnection<String, String>> {}

    public static void closeAsyncReleasesTheItemAndLeavesItOpen() {
        try (var pool = new SessionPool()) {
            SessionClient client = pool.client();
            assertThat(client.closeAsync().join()).isNull();
            assertThat(client.closeAsync().join()).isNull();
            assertThatThrownBy(client::wasClosed).isInstanceOf(IllegalStateException.class);
            assertThat(pool.facade().closeAsync()).isCompleted();
            assertThat(pool.call(Session::wasClosed).booleanValue()).isFalse();
            assertThat(pool.stats().totalCreated()).isOne();
        }
    }

    public static void closeAsyncCompletesOnlyAfterTheRelease() {
        try (var pool = new SessionPool()) {
            var work = new CompletableFuture<String>();
            SessionClient client = pool.client();
            client.send(work);
            var leasedThen = client.closeAsync().thenApply(nothing -> pool.stats().leased());
            assertThat(leasedThen).isNotDone();
            work.complete("done");
            assertThat(leasedThen.join()).isZero();
        }
    }

    public static void aCloseAsyncWhoseResultOnlyTheItemCanMakeRetiresAndReleases() {
        try (var pool = new ReactivePool()) {
            Reactive first = pool.call(item -> item);
            pool.client().closeAsync().block();
            assertThat(first.closed).isTrue();
            assertThat(pool.call(first::equals).booleanValue()).isFalse();
        }
    }

    public static void anItemIsNeverLentAgainAfterAMethodThatEndsIt() {
        try (var pool = new SessionPool()) {
            for (Consumer<SessionClient> ending : List.<Consumer<SessionClient>>of(
                    SessionClient::disconnect, SessionClient::quit, SessionClient::logout, SessionClient::logOff,
                    SessionClient::disconnectAsync, SessionClient::shutdownGracefully, SessionClient::bye)) {
                assertThat(survives(pool, ending)).isFalse();
            }
            assertThat(survives(pool, SessionClient::closePath)).isTrue();

            Session before = pool.call(item -> item);
            pool.facade().bye();
            assertThat(pool.call(before::equals).booleanValue()).isFalse();
        }
    }

    public static void aFailureThatTheAnnotationListsKeepsTheItem() {
        try (var pool = new SessionPool()) {
            assertThat(survives(pool, client -> assertThatThrownBy(() -> client.eval(new ScriptException("syntax") {})))).isTrue();
            assertThat(survives(pool, client -> assertThatThrownBy(() -> client.eval(new Exception())))).isFalse();
        }
    }

    public static void aNettyChannelIsReleasedByItsClientAndClosedByItsPool() {
        List<Channel> channels = new ArrayList<>(List.of(new EmbeddedChannel(), new EmbeddedChannel()));
        var unused = new java.util.concurrent.ConcurrentLinkedQueue<>(channels);
        try (var pool = new ChannelPool(unused::remove)) {
            try (ChannelClient client = pool.client()) {
                assertThat(client.isOpen()).isTrue();
            }
            assertThat(pool.stats().leased()).isZero();
            assertThat(channels).allMatch(Channel::isOpen);
        }
        assertThat(channels).noneMatch(Channel::isOpen);
    }

    public static void theDefaultDestroySubscribesToAPublisherThatCloses() {
        Reactive item;
        try (var pool = new ReactivePool()) {
            item = pool.call(leased -> leased);
        }
        assertThat(item.closed).isTrue();
    }

    private static boolean survives(SessionPool pool, Consumer<SessionClient> use) {
        Session before = pool.call(item -> item);
        try (var client = pool.client()) {
            use.accept(client);
        }
        return pool.call(before::equals);
    }
}
