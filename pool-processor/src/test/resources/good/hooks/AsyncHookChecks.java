package hooks;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;

public class AsyncHookChecks {
    public static class Wire {
        boolean ready;

        public boolean isReady() { return ready; }
    }

    @Pooled(max = 1)
    static class Wires implements AsyncItemFactory<Wire>, AsyncPreparationStrategy<Wire> {
        final List<String> calls = new CopyOnWriteArrayList<>();
        final CompletableFuture<Boolean> resetEnds = new CompletableFuture<>();

        private <V> CompletableFuture<V> note(String call, CompletableFuture<V> stage) {
            calls.add(call);
            return stage;
        }

        public CompletableFuture<Wire> createAsync() { return note("create", completedFuture(new Wire())); }

        public CompletionStage<Boolean> isReadyAsync(Wire wire) { return note("isReady", completedFuture(wire.ready)); }

        public CompletionStage<?> prepareAsync(Wire wire) { return note("prepare", completedFuture(wire.ready = true)); }

        public CompletableFuture<Boolean> resetAsync(Wire wire) { return note("reset", resetEnds); }

        public CompletionStage<?> destroyAsync(Wire wire) { return note("destroy", completedFuture(true)); }

        public Wire create() { throw new AssertionError("the blocking form was called"); }

        public boolean isReady(Wire wire) { throw new AssertionError("the blocking form was called"); }
    }

    public static void aGeneratedPoolCallsEveryAsyncHookAndAClientDoesNotWaitForItsReset() {
        var wires = new Wires();
        try (var pool = new WirePool(wires)) {
            try (var first = pool.client()) {
                assertThat(first.isReady()).isTrue();
            }
            var second = pool.clientAsync();
            assertThat(second).isNotDone();
            wires.resetEnds.complete(true);
            second.join().close();
        }
        assertThat(wires.calls).containsSubsequence("create", "isReady", "prepare", "reset", "isReady", "destroy");
    }

    abstract static class Eager<T> implements AsyncItemFactory<T> {
        abstract T make();

        public CompletionStage<T> createAsync() { return completedFuture(make()); }
    }

    @Pooled(name = "Inherited")
    static class EagerWires extends Eager<Wire> {
        Wire make() { return new Wire(); }
    }

    @Pooled(name = "Declared")
    interface WireSource extends AsyncItemFactory<Wire> {}

    public static void theItemTypeIsFoundThroughAGenericBaseAndAnInterface() {
        WireSource source = () -> completedFuture(new Wire());
        try (var inherited = new InheritedWirePool(new EagerWires()); var declared = new DeclaredWirePool(source);
                var one = inherited.client(); var other = declared.client()) {
            assertThat(one.isReady() || other.isReady()).isFalse();
            assertThat(inherited.itemType()).isEqualTo(declared.itemType()).isEqualTo(Wire.class);
        }
    }
}
