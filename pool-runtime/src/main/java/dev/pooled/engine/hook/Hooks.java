package dev.pooled.engine.hook;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.engine.core.Place;
import dev.pooled.internal.Overrides;
import dev.pooled.internal.Sockets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The user's code of one pool. */
public final class Hooks<T> {
    final Hook<T> create;
    final Hook<T> isReady;
    final Hook<T> prepare;
    final Hook<T> reset;
    final Hook<T> destroy;

    final ItemFactory<T> factory;

    private final @Nullable PreparationStrategy<T> strategy;
    private final List<Class<? extends Throwable>> reusableAfter;
    private final boolean resets;
    private final boolean overridesAbort;

    /** A pool without a strategy checks nothing. */
    public Hooks(
            ItemFactory<T> factory,
            @Nullable PreparationStrategy<T> strategy,
            List<Class<? extends Throwable>> reusableAfter) {
        this.factory = factory;
        this.strategy = strategy;
        this.reusableAfter = reusableAfter;
        create = factory instanceof AsyncItemFactory<T> async
                ? Hook.async("create", none -> async.createAsync())
                : Hook.blocking("create", none -> factory.create());
        reset = factory instanceof AsyncItemFactory<T> async && overrides(async, "resetAsync", AsyncItemFactory.class)
                ? Hook.async("reset", async::resetAsync)
                : Hook.blockingVoid("reset", factory::reset);
        destroy =
                factory instanceof AsyncItemFactory<T> async && overrides(async, "destroyAsync", AsyncItemFactory.class)
                        ? Hook.async("destroy", async::destroyAsync)
                        : Hook.blockingVoid("destroy", factory::destroy);
        isReady = strategy instanceof AsyncPreparationStrategy<T> async
                ? Hook.async("isReady", async::isReadyAsync)
                : Hook.blocking("isReady", item -> strategy().isReady(item));
        prepare = strategy instanceof AsyncPreparationStrategy<T> async
                ? Hook.async("prepare", async::prepareAsync)
                : Hook.blockingVoid("prepare", item -> strategy().prepare(item));
        resets = reset.returnsStage || overrides(factory, "reset", ItemFactory.class);
        overridesAbort = overrides(factory, "abort", ItemFactory.class);
    }

    private static boolean overrides(Object target, String method, Class<?> declaring) {
        return Overrides.of(target, declaring, method, Object.class);
    }

    public boolean checks() {
        return strategy != null;
    }

    /**
     * Runs the ready check on the calling thread. If the answer is no, or is a stage that has not succeeded yet, it is
     * left on the place for a worker to carry on from.
     */
    public boolean isReadyNow(Place<T> place) throws Exception {
        Object answer = isReady.method.call(place.item);
        if (isReady.returnsStage) {
            CompletionStage<?> stage =
                    (CompletionStage<?>) Objects.requireNonNull(answer, "isReadyAsync returned null");
            // Subclasses, such as a minimal stage, may refuse these questions.
            if (stage.getClass() != CompletableFuture.class || !hasSucceeded(stage.toCompletableFuture())) {
                place.checkBegun = stage;
                return false;
            }
            answer = stage.toCompletableFuture().join();
        }
        place.foundNotReady = !Boolean.TRUE.equals(answer);
        return !place.foundNotReady;
    }

    private static boolean hasSucceeded(CompletableFuture<?> future) {
        return future.isDone() && !future.isCompletedExceptionally();
    }

    private PreparationStrategy<T> strategy() {
        return Objects.requireNonNull(strategy);
    }

    /** Whether there is a {@code reset} to run. Without one, a release is one atomic step instead of two. */
    public boolean resets() {
        return resets;
    }

    public boolean resetsAsync() {
        return reset.returnsStage;
    }

    public void reset(T item) throws Exception {
        factory.reset(item);
    }

    /** Whether {@code abort} would do anything to this item. */
    boolean canAbort(T item) {
        return overridesAbort || Sockets.isOne(item);
    }

    public boolean isReusableAfter(Throwable failure) {
        for (Class<?> type : reusableAfter) {
            if (type.isInstance(failure)) {
                return true;
            }
        }
        return factory.isReusableAfter(failure);
    }
}
