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
import java.util.function.ToIntFunction;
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
    private ToIntFunction<? super K> capOfKey = key -> PoolOptions.UNLIMITED;

    /** For generated pools, whose id ends in the item's name. Everyone else calls {@link KeyedPool#builder}. */
    protected KeyedPoolBuilder(KeyedItemFactory<K, T> factory, String itemName) {
        builder = new PoolBuilder<>(factory, itemName, true);
    }

    /** See {@link PoolBuilder#name(String)}. */
    public final KeyedPoolBuilder<K, T> name(String name) {
        builder.name(name);
        return this;
    }

    // Written by OptionMembers from the table in Option. Do not edit.

    /**
     * Items created and prepared at start, and kept. Leased ones count. Default: 0.
     *
     * <p>In a keyed pool, they are kept for each key in use, while no other key needs their places.
     */
    public final KeyedPoolBuilder<K, T> min(int min) {
        return set(Option.MIN, min);
    }

    /**
     * The most items that ever exist at once. Default: 100.
     *
     * <p>In a keyed pool, it counts the items of all keys.
     */
    public final KeyedPoolBuilder<K, T> max(int max) {
        return set(Option.MAX, max);
    }

    /**
     * In a keyed pool, the most items that ever exist at once for one key. Default: none.
     *
     * <p>{@code max} bounds them too.
     */
    public final KeyedPoolBuilder<K, T> maxPerKey(int maxPerKey) {
        return set(Option.MAX_PER_KEY, maxPerKey);
    }

    /** Bound on a whole lease call: queueing, creating, checking and preparing. Default: 30s. */
    public final KeyedPoolBuilder<K, T> leaseTimeout(Duration leaseTimeout) {
        return set(Option.LEASE_TIMEOUT, leaseTimeout);
    }

    /** Bound on one item's {@code isReady} plus {@code prepare}, and on one {@code reset}. Default: 10s. */
    public final KeyedPoolBuilder<K, T> preparationTimeout(Duration preparationTimeout) {
        return set(Option.PREPARATION_TIMEOUT, preparationTimeout);
    }

    /** Bound on one {@code create}, and on one {@code destroy}. Default: 20s. */
    public final KeyedPoolBuilder<K, T> creationTimeout(Duration creationTimeout) {
        return set(Option.CREATION_TIMEOUT, creationTimeout);
    }

    /** An item idle this long is destroyed, and never lent. One within {@code min} is replaced. Default: none. */
    public final KeyedPoolBuilder<K, T> idleTimeout(Duration idleTimeout) {
        return set(Option.IDLE_TIMEOUT, idleTimeout);
    }

    /**
     * Age by which an item is retired. Default: none.
     *
     * <p>Retirements are spread over the last tenth.
     */
    public final KeyedPoolBuilder<K, T> maxLifetime(Duration maxLifetime) {
        return set(Option.MAX_LIFETIME, maxLifetime);
    }

    /** Number of leases after which an item is retired. Default: none. */
    public final KeyedPoolBuilder<K, T> maxUses(int maxUses) {
        return set(Option.MAX_USES, maxUses);
    }

    /** How often idle items get the ready check. Default: none. */
    public final KeyedPoolBuilder<K, T> keepAlive(Duration keepAlive) {
        return set(Option.KEEP_ALIVE, keepAlive);
    }

    /** An item whose last passed check is this recent is lent without another. Default: 0s. */
    public final KeyedPoolBuilder<K, T> skipReadyCheckWithin(Duration skipReadyCheckWithin) {
        return set(Option.SKIP_READY_CHECK_WITHIN, skipReadyCheckWithin);
    }

    /**
     * Whether {@code isReady} runs on the caller's thread, where only {@code abort} can end it. {@code isReadyAsync}
     * always starts on the caller's thread. Default: false.
     *
     * <p>It is for checks that are quick. A worker still runs {@code isReady} for new items, idle items under
     * {@code keepAlive}, and items for futures that had to wait.
     */
    public final KeyedPoolBuilder<K, T> inlineReadyCheck(boolean inlineReadyCheck) {
        return set(Option.INLINE_READY_CHECK, inlineReadyCheck);
    }

    /**
     * Callers that may wait beyond those whose item is on its way. Further ones fail at once. Default: none.
     *
     * <p>Until the pool has made an item, and while creations fail or are slow, an item is on its way only once its
     * creation has begun.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public final KeyedPoolBuilder<K, T> maxWaiters(int maxWaiters) {
        return set(Option.MAX_WAITERS, maxWaiters);
    }

    /**
     * Items that may be in creation or first preparation at once. Default: 8.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public final KeyedPoolBuilder<K, T> maxConcurrentCreates(int maxConcurrentCreates) {
        return set(Option.MAX_CONCURRENT_CREATES, maxConcurrentCreates);
    }

    /**
     * Whether callers are served in arrival order, with only nested leases going first. Default: false.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public final KeyedPoolBuilder<K, T> fair(boolean fair) {
        return set(Option.FAIR, fair);
    }

    /**
     * Whether the pool finds how many leases at once serve best, up to {@code max}. Default: false.
     *
     * <p>In a keyed pool, each key finds its own size.
     */
    public final KeyedPoolBuilder<K, T> autoSize(boolean autoSize) {
        return set(Option.AUTO_SIZE, autoSize);
    }

    /**
     * A lease held this long is logged with the stack that took it. Default: none.
     *
     * <p>This does not take the item back, as {@code maxLeaseTime} does.
     */
    public final KeyedPoolBuilder<K, T> leakThreshold(Duration leakThreshold) {
        return set(Option.LEAK_THRESHOLD, leakThreshold);
    }

    /**
     * A lease held this long is taken back, and its holder is logged. Default: none.
     *
     * <p>Its item is aborted and destroyed, even if it is in use. The lease or client then refuses further use, and
     * releasing it does nothing.
     */
    public final KeyedPoolBuilder<K, T> maxLeaseTime(Duration maxLeaseTime) {
        return set(Option.MAX_LEASE_TIME, maxLeaseTime);
    }

    /**
     * Whether start-up waits for {@code min} items and fails if one cannot be made. Default: true.
     *
     * <p>In a keyed pool, which starts with no keys, it waits only for a shared limit to answer. It fails if that
     * cannot.
     */
    public final KeyedPoolBuilder<K, T> failFast(boolean failFast) {
        return set(Option.FAIL_FAST, failFast);
    }

    /** How long {@code close} waits for holders and for {@code destroy}. Default: 5s. */
    public final KeyedPoolBuilder<K, T> closeTimeout(Duration closeTimeout) {
        return set(Option.CLOSE_TIMEOUT, closeTimeout);
    }

    // End of what OptionMembers writes.

    /**
     * Gives each key a cap of its own, in place of any {@code maxPerKey} that is set so far. One that is set later, as by
     * configuration or a resize, bounds every key as well. A key whose cap is below {@code min} keeps only that many.
     *
     * <p>The function is asked when a key enters the pool, and its answer holds until the key is forgotten. It runs on
     * the caller's thread, under no lock, and perhaps on several at once. If it throws or returns less than 1, that
     * caller gets a {@link PoolException}, and the key is not added. {@link PoolOptions#UNLIMITED} means no cap.
     */
    public final KeyedPoolBuilder<K, T> maxPerKey(ToIntFunction<? super K> maxPerKey) {
        capOfKey = Objects.requireNonNull(maxPerKey, "maxPerKey");
        return maxPerKey(PoolOptions.UNLIMITED);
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
     * since keys often hold credentials. A label is cut after 200 characters.
     */
    public final KeyedPoolBuilder<K, T> keyLabel(Function<? super K, String> label) {
        keyLabel = Objects.requireNonNull(label, "keyLabel");
        return this;
    }

    private KeyedPoolBuilder<K, T> set(Option option, Object value) {
        builder.set(option, value);
        return this;
    }

    /** See {@link PoolBuilder#options()}. */
    public final PoolOptions options() {
        return builder.options();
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
        return KeyedEngine.start(builder.blueprint(), keyLabel, capOfKey);
    }
}
