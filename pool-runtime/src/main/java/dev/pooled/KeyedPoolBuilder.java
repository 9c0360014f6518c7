package dev.pooled;

import dev.pooled.engine.KeyedEngine;
import dev.pooled.engine.exec.Environment;
import dev.pooled.option.Option;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sets a keyed pool's options, by the rules of {@link PoolBuilder}.
 *
 * @param <K> the key type
 * @param <T> the item type
 */
public class KeyedPoolBuilder<K, T> {
    private final PoolBuilder<T> builder;
    private @Nullable Function<? super K, String> keyLabel;

    /** For generated pools, whose id ends in the item's name. Everyone else calls {@link KeyedPool#builder}. */
    protected KeyedPoolBuilder(KeyedItemFactory<K, T> factory, String itemName) {
        builder = new PoolBuilder<>(factory, itemName, true);
    }

    /** See {@link PoolBuilder#name(String)}. */
    public final KeyedPoolBuilder<K, T> name(String name) {
        builder.name(name);
        return this;
    }

    /** Items kept for each key in use, while no other key needs their places. Default: 0. */
    public final KeyedPoolBuilder<K, T> min(int min) {
        builder.min(min);
        return this;
    }

    /** The most items that ever exist at once, over all keys. Default: 100. */
    public final KeyedPoolBuilder<K, T> max(int max) {
        builder.max(max);
        return this;
    }

    /** The most items that ever exist at once for one key. Default: as many as {@code max} allows. */
    public final KeyedPoolBuilder<K, T> maxPerKey(int maxPerKey) {
        builder.set(Option.MAX_PER_KEY, maxPerKey);
        return this;
    }

    /** See {@link PoolBuilder#leaseTimeout(Duration)}. */
    public final KeyedPoolBuilder<K, T> leaseTimeout(Duration leaseTimeout) {
        builder.leaseTimeout(leaseTimeout);
        return this;
    }

    /** See {@link PoolBuilder#preparationTimeout(Duration)}. */
    public final KeyedPoolBuilder<K, T> preparationTimeout(Duration preparationTimeout) {
        builder.preparationTimeout(preparationTimeout);
        return this;
    }

    /** See {@link PoolBuilder#creationTimeout(Duration)}. */
    public final KeyedPoolBuilder<K, T> creationTimeout(Duration creationTimeout) {
        builder.creationTimeout(creationTimeout);
        return this;
    }

    /** See {@link PoolBuilder#idleTimeout(Duration)}. */
    public final KeyedPoolBuilder<K, T> idleTimeout(Duration idleTimeout) {
        builder.idleTimeout(idleTimeout);
        return this;
    }

    /** See {@link PoolBuilder#maxLifetime(Duration)}. */
    public final KeyedPoolBuilder<K, T> maxLifetime(Duration maxLifetime) {
        builder.maxLifetime(maxLifetime);
        return this;
    }

    /** See {@link PoolBuilder#maxUses(int)}. */
    public final KeyedPoolBuilder<K, T> maxUses(int maxUses) {
        builder.maxUses(maxUses);
        return this;
    }

    /** See {@link PoolBuilder#keepAlive(Duration)}. */
    public final KeyedPoolBuilder<K, T> keepAlive(Duration keepAlive) {
        builder.keepAlive(keepAlive);
        return this;
    }

    /** See {@link PoolBuilder#skipReadyCheckWithin(Duration)}. */
    public final KeyedPoolBuilder<K, T> skipReadyCheckWithin(Duration skipReadyCheckWithin) {
        builder.skipReadyCheckWithin(skipReadyCheckWithin);
        return this;
    }

    /** See {@link PoolBuilder#inlineReadyCheck(boolean)}. */
    public final KeyedPoolBuilder<K, T> inlineReadyCheck(boolean inlineReadyCheck) {
        builder.inlineReadyCheck(inlineReadyCheck);
        return this;
    }

    /** See {@link PoolBuilder#maxWaiters(int)}. It applies to each key. */
    public final KeyedPoolBuilder<K, T> maxWaiters(int maxWaiters) {
        builder.maxWaiters(maxWaiters);
        return this;
    }

    /** See {@link PoolBuilder#maxConcurrentCreates(int)}. It applies to each key. */
    public final KeyedPoolBuilder<K, T> maxConcurrentCreates(int maxConcurrentCreates) {
        builder.maxConcurrentCreates(maxConcurrentCreates);
        return this;
    }

    /** See {@link PoolBuilder#fair(boolean)}. It applies to each key. */
    public final KeyedPoolBuilder<K, T> fair(boolean fair) {
        builder.fair(fair);
        return this;
    }

    /** See {@link PoolBuilder#leakThreshold(Duration)}. */
    public final KeyedPoolBuilder<K, T> leakThreshold(Duration leakThreshold) {
        builder.leakThreshold(leakThreshold);
        return this;
    }

    /** Whether {@link #build} waits for a shared limit to answer, and fails if it cannot. Default: true. */
    public final KeyedPoolBuilder<K, T> failFast(boolean failFast) {
        builder.failFast(failFast);
        return this;
    }

    /** See {@link PoolBuilder#closeTimeout(Duration)}. */
    public final KeyedPoolBuilder<K, T> closeTimeout(Duration closeTimeout) {
        builder.closeTimeout(closeTimeout);
        return this;
    }

    /** See {@link PoolBuilder#options(PoolOptions)}. */
    public final KeyedPoolBuilder<K, T> options(PoolOptions options) {
        builder.options(options);
        return this;
    }

    /** See {@link PoolBuilder#configure(Map)}. */
    public final KeyedPoolBuilder<K, T> configure(Map<String, String> settings) {
        builder.configure(settings);
        return this;
    }

    /** See {@link PoolBuilder#configure(Map, String)}. */
    public final KeyedPoolBuilder<K, T> configure(Map<String, String> settings, String prefix) {
        builder.configure(settings, prefix);
        return this;
    }

    /** See {@link PoolBuilder#configure(Properties)}. */
    public final KeyedPoolBuilder<K, T> configure(Properties settings) {
        builder.configure(settings);
        return this;
    }

    /** See {@link PoolBuilder#configure(Properties, String)}. */
    public final KeyedPoolBuilder<K, T> configure(Properties settings, String prefix) {
        builder.configure(settings, prefix);
        return this;
    }

    /** See {@link PoolBuilder#preparation(PreparationStrategy)}. */
    public final KeyedPoolBuilder<K, T> preparation(PreparationStrategy<T> strategy) {
        builder.preparation(strategy);
        return this;
    }

    /** See {@link PoolBuilder#reusableAfter(Class...)}. */
    @SafeVarargs
    @SuppressWarnings("varargs") // It is copied.
    public final KeyedPoolBuilder<K, T> reusableAfter(Class<? extends Throwable>... failures) {
        builder.reusableAfter(failures);
        return this;
    }

    /** See {@link PoolBuilder#listener(PoolListener)}. */
    public final KeyedPoolBuilder<K, T> listener(PoolListener listener) {
        builder.listener(listener);
        return this;
    }

    /** See {@link PoolBuilder#asyncExecutor(Executor)}. */
    public final KeyedPoolBuilder<K, T> asyncExecutor(Executor executor) {
        builder.asyncExecutor(executor);
        return this;
    }

    /** See {@link PoolBuilder#limit}. The pool is one member of the limit, however many keys it has. */
    public final KeyedPoolBuilder<K, T> limit(SharedLimit limit) {
        builder.limit(limit);
        return this;
    }

    /**
     * Names keys in messages and in the log, by what this returns for each. By default nothing of a key appears there,
     * since keys often hold credentials.
     */
    public final KeyedPoolBuilder<K, T> keyLabel(Function<? super K, String> label) {
        keyLabel = Objects.requireNonNull(label, "keyLabel");
        return this;
    }

    /** Lets tests decide when time passes, and which threads there are. */
    final KeyedPoolBuilder<K, T> environment(Environment environment) {
        builder.environment(environment);
        return this;
    }

    /**
     * Starts the pool, which has no keys yet.
     *
     * @throws IllegalArgumentException if {@code min} is above {@code max} or {@code maxPerKey}, or configuration cannot be applied
     * @throws PoolException with {@code failFast}, if its shared limit cannot be used
     */
    public final KeyedPool<K, T> build() {
        return KeyedEngine.start(builder.blueprint(), keyLabel);
    }
}
