package dev.pooled.support;

import dev.pooled.ItemConsumer;
import dev.pooled.ItemFactory;
import dev.pooled.ItemFunction;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import dev.pooled.engine.PoolEngine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The base of every generated pool. It forwards to the engine, so generated code holds only what is typed.
 *
 * @param <T> the item type
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public abstract class GeneratedPool<T> implements Pool<T> {
    private final Class<?> itemType;
    private final PoolEngine<T> engine;

    /**
     * Starts the pool.
     *
     * @param itemType the item's erased class
     * @param itemName the item's part of the id, such as {@code MailTransport}
     * @param factory makes the items
     * @param annotated sets the name and options that the annotation gives
     * @param customizer the user's settings, which override those
     */
    protected GeneratedPool(
            Class<?> itemType,
            String itemName,
            ItemFactory<T> factory,
            Consumer<PoolBuilder<T>> annotated,
            Consumer<PoolBuilder<T>> customizer) {
        PoolBuilder<T> builder = new PoolBuilder<>(factory, itemName) {};
        annotated.andThen(customizer).accept(builder);
        this.itemType = itemType;
        this.engine = (PoolEngine<T>) builder.build();
    }

    /** Returns the item's erased class. */
    public final Class<?> itemType() {
        return itemType;
    }

    /** Leases an item for a client, or for one call of a facade. */
    protected final ClientLease<T> leaseForClient() {
        return new ClientLease<>(engine.lease(), null);
    }

    /** Leases an item for a client without blocking. Cancelling the returned future loses nothing. */
    protected final <C> CompletableFuture<C> leaseForClientAsync(Function<ClientLease<T>, C> newClient) {
        return engine.leaseAsyncAs(lease -> newClient.apply(new ClientLease<>(lease, lease)));
    }

    @Override
    public final Lease<T> lease() {
        return engine.lease();
    }

    @Override
    public final Lease<T> lease(Duration timeout) {
        return engine.lease(timeout);
    }

    @Override
    public final CompletableFuture<Lease<T>> leaseAsync() {
        return engine.leaseAsync();
    }

    @Override
    public final CompletableFuture<Lease<T>> leaseAsync(Duration timeout) {
        return engine.leaseAsync(timeout);
    }

    @Override
    public final Optional<Lease<T>> tryLease() {
        return engine.tryLease();
    }

    @Override
    public final <R extends @Nullable Object, X extends Exception> R call(ItemFunction<T, R, X> work) throws X {
        return engine.call(work);
    }

    @Override
    public final <X extends Exception> void run(ItemConsumer<T, X> work) throws X {
        engine.run(work);
    }

    @Override
    public final <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Function<? super T, ? extends CompletionStage<R>> work) {
        return engine.callAsync(work);
    }

    @Override
    public final void clear() {
        engine.clear();
    }

    @Override
    public final CompletableFuture<Void> clearAsync() {
        return engine.clearAsync();
    }

    @Override
    public final CompletableFuture<Void> whenOldItemsGone() {
        return engine.whenOldItemsGone();
    }

    @Override
    public final void resize(int min, int max) {
        engine.resize(min, max);
    }

    @Override
    public final String id() {
        return engine.id();
    }

    @Override
    public final PoolOptions options() {
        return engine.options();
    }

    @Override
    public final PoolStats stats() {
        return engine.stats();
    }

    @Override
    public final boolean isClosed() {
        return engine.isClosed();
    }

    @Override
    public final void addListener(PoolListener listener) {
        engine.addListener(listener);
    }

    @Override
    public final void removeListener(PoolListener listener) {
        engine.removeListener(listener);
    }

    @Override
    public final void close() {
        engine.close();
    }

    @Override
    public final void closeWithin(Duration timeout) {
        engine.closeWithin(timeout);
    }

    @Override
    public final CompletableFuture<Void> closeAsync() {
        return engine.closeAsync();
    }

    @Override
    public final String toString() {
        return engine.toString();
    }
}
