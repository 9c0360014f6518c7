package dev.pooled;

import dev.pooled.engine.Blueprint;
import dev.pooled.engine.PoolEngine;
import dev.pooled.engine.SlotLease;
import dev.pooled.engine.StageFollower;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.internal.Activating;
import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import dev.pooled.option.OptionText;
import dev.pooled.option.Setting;
import dev.pooled.support.ClientLease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sets a pool's options. Later calls override earlier ones, and all of them override the annotation. A bad value is an
 * {@link IllegalArgumentException} that names the option. For no limit, pass {@link PoolOptions#NO_LIMIT} or
 * {@link PoolOptions#UNLIMITED}.
 *
 * @param <T> the item type
 */
public class PoolBuilder<T> {
    // Unless settings come as text, nothing here may use a lambda, a stream or a pattern. Each takes a new JVM
    // milliseconds to link.

    private static final AtomicInteger UNNAMED_POOLS = new AtomicInteger();

    private final ItemHooks<T> factory;
    private final boolean keyed;
    private final String itemName;
    /** In the order made. They are read in {@link #build}, because a later name decides which keys are this pool's. */
    private final List<Supplier<Map<Option, Setting>>> changes = new ArrayList<>();

    private final List<PoolListener> listeners = new ArrayList<>();
    private String name = "";
    private List<Class<? extends Throwable>> reusableAfter = List.of();
    private @Nullable PreparationStrategy<T> preparation;
    private @Nullable Executor asyncExecutor;
    private @Nullable SharedLimit limit;
    private Environment environment = Environment.SHARED;

    /** For generated pools, whose id ends in the item's name. Everyone else calls {@link Pool#builder}. */
    protected PoolBuilder(ItemFactory<T> factory, String itemName) {
        this(factory, itemName, false);
    }

    /** A keyed pool's builder keeps its settings in one of these. */
    @SuppressWarnings("unchecked") // A factory prepares the items that it makes.
    PoolBuilder(ItemHooks<T> factory, String itemName, boolean keyed) {
        this.keyed = keyed;
        this.factory = Objects.requireNonNull(factory, "factory");
        this.itemName = itemName;
        this.preparation = factory instanceof PreparationStrategy<?> own ? (PreparationStrategy<T>) own : null;
    }

    /** Names the pool. The name is its id, or the start of it for a generated pool. */
    public final PoolBuilder<T> name(String name) {
        if (Objects.requireNonNull(name, "name").isBlank()
                || !OptionText.quote(name).equals('"' + name + '"')) {
            throw new IllegalArgumentException(
                    "name must not be blank or hold control characters, but is " + OptionText.quote(name));
        }
        this.name = name.strip();
        return this;
    }

    // Written by OptionMembers from the table in Option. Do not edit.

    /** Items created and prepared at start, and kept. Leased ones count. Default: 0. */
    public final PoolBuilder<T> min(int min) {
        return set(Option.MIN, min);
    }

    /** The most items that ever exist at once. Default: 100. */
    public final PoolBuilder<T> max(int max) {
        return set(Option.MAX, max);
    }

    /** Bound on a whole lease call: queueing, creating, checking and preparing. Default: 30s. */
    public final PoolBuilder<T> leaseTimeout(Duration leaseTimeout) {
        return set(Option.LEASE_TIMEOUT, leaseTimeout);
    }

    /** Bound on one item's {@code isReady} plus {@code prepare}, and on one {@code reset}. Default: 10s. */
    public final PoolBuilder<T> preparationTimeout(Duration preparationTimeout) {
        return set(Option.PREPARATION_TIMEOUT, preparationTimeout);
    }

    /** Bound on one {@code create}, and on one {@code destroy}. Default: 20s. */
    public final PoolBuilder<T> creationTimeout(Duration creationTimeout) {
        return set(Option.CREATION_TIMEOUT, creationTimeout);
    }

    /** An item idle this long is destroyed, and never lent. One within {@code min} is replaced. Default: none. */
    public final PoolBuilder<T> idleTimeout(Duration idleTimeout) {
        return set(Option.IDLE_TIMEOUT, idleTimeout);
    }

    /**
     * Age by which an item is retired. Default: none.
     *
     * <p>Retirements are spread over the last tenth.
     */
    public final PoolBuilder<T> maxLifetime(Duration maxLifetime) {
        return set(Option.MAX_LIFETIME, maxLifetime);
    }

    /** Number of leases after which an item is retired. Default: none. */
    public final PoolBuilder<T> maxUses(int maxUses) {
        return set(Option.MAX_USES, maxUses);
    }

    /** How often idle items get the ready check. Default: none. */
    public final PoolBuilder<T> keepAlive(Duration keepAlive) {
        return set(Option.KEEP_ALIVE, keepAlive);
    }

    /** An item whose last passed check is this recent is lent without another. Default: 0s. */
    public final PoolBuilder<T> skipReadyCheckWithin(Duration skipReadyCheckWithin) {
        return set(Option.SKIP_READY_CHECK_WITHIN, skipReadyCheckWithin);
    }

    /**
     * Whether {@code isReady} runs on the caller's thread, where only {@code abort} can end it. {@code isReadyAsync}
     * always starts on the caller's thread. Default: false.
     *
     * <p>It is for checks that are quick. A worker still runs {@code isReady} for new items, idle items under
     * {@code keepAlive}, and items for futures that had to wait.
     */
    public final PoolBuilder<T> inlineReadyCheck(boolean inlineReadyCheck) {
        return set(Option.INLINE_READY_CHECK, inlineReadyCheck);
    }

    /**
     * Callers that may wait beyond those whose item is on its way. Further ones fail at once. Default: none.
     *
     * <p>Until the pool has made an item, and while creations fail or are slow, an item is on its way only once its
     * creation has begun.
     */
    public final PoolBuilder<T> maxWaiters(int maxWaiters) {
        return set(Option.MAX_WAITERS, maxWaiters);
    }

    /** Items that may be in creation or first preparation at once. Default: 8. */
    public final PoolBuilder<T> maxConcurrentCreates(int maxConcurrentCreates) {
        return set(Option.MAX_CONCURRENT_CREATES, maxConcurrentCreates);
    }

    /** Whether callers are served in arrival order, with only nested leases going first. Default: false. */
    public final PoolBuilder<T> fair(boolean fair) {
        return set(Option.FAIR, fair);
    }

    /** Whether the pool finds how many leases at once serve best, up to {@code max}. Default: false. */
    public final PoolBuilder<T> autoSize(boolean autoSize) {
        return set(Option.AUTO_SIZE, autoSize);
    }

    /**
     * A lease held this long is logged with the stack that took it. Default: none.
     *
     * <p>This does not take the item back, as {@code maxLeaseTime} does.
     */
    public final PoolBuilder<T> leakThreshold(Duration leakThreshold) {
        return set(Option.LEAK_THRESHOLD, leakThreshold);
    }

    /**
     * A lease held this long is taken back, and its holder is logged. Default: none.
     *
     * <p>Its item is aborted and destroyed, even if it is in use. The lease or client then refuses further use, and
     * releasing it does nothing.
     */
    public final PoolBuilder<T> maxLeaseTime(Duration maxLeaseTime) {
        return set(Option.MAX_LEASE_TIME, maxLeaseTime);
    }

    /** Whether start-up waits for {@code min} items and fails if one cannot be made. Default: true. */
    public final PoolBuilder<T> failFast(boolean failFast) {
        return set(Option.FAIL_FAST, failFast);
    }

    /** How long {@code close} waits for holders and for {@code destroy}. Default: 5s. */
    public final PoolBuilder<T> closeTimeout(Duration closeTimeout) {
        return set(Option.CLOSE_TIMEOUT, closeTimeout);
    }

    // End of what OptionMembers writes.

    /** Sets every option at once. The name is taken only by a hand-built pool that has none yet. */
    public final PoolBuilder<T> options(PoolOptions options) {
        for (Option option : Option.values()) {
            set(option, options.value(option));
        }
        if (isAnonymous()) {
            name = options.name();
        }
        return this;
    }

    /**
     * Sets options from keys such as {@code pooled.read-pool.mail-transport.max}: {@code pooled}, the pool's id and the
     * option. Any letter case works, in kebab, camel or snake case, and so do environment variables such as
     * {@code POOLED_READ_POOL_MAIL_TRANSPORT_MAX}. Other keys are left alone.
     *
     * <p>A hand-built pool needs a {@link #name}. If that comes later, the keys are checked by {@link #build}.
     *
     * @throws IllegalArgumentException naming the key, for an unknown option, a bad value or spellings that disagree
     */
    public final PoolBuilder<T> configure(Map<String, String> settings) {
        return read(settings, null);
    }

    /** Like {@link #configure(Map)}, with this prefix in place of {@code pooled} and the id. It may be empty. */
    public final PoolBuilder<T> configure(Map<String, String> settings, String prefix) {
        return read(settings, OptionKeys.under(Objects.requireNonNull(prefix, "prefix")));
    }

    /** Like {@link #configure(Map)}. The properties' defaults count, and so do numbers, flags and durations. */
    public final PoolBuilder<T> configure(Properties settings) {
        return read(inherited(settings), null).read(settings, null);
    }

    /** Like {@link #configure(Properties)}, with this prefix in place of {@code pooled} and the id. */
    public final PoolBuilder<T> configure(Properties settings, String prefix) {
        OptionKeys keys = OptionKeys.under(Objects.requireNonNull(prefix, "prefix"));
        return read(inherited(settings), keys).read(settings, keys);
    }

    /** Checks and prepares items with this strategy, instead of the factory's own. */
    public final PoolBuilder<T> preparation(PreparationStrategy<T> strategy) {
        preparation = Objects.requireNonNull(strategy, "preparation");
        return this;
    }

    /**
     * Keeps an item whose work failed with one of these types or a subclass, as well as when
     * {@link ItemFactory#isReusableAfter} says so. Default: none.
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // List.of copies the array.
    public final PoolBuilder<T> reusableAfter(Class<? extends Throwable>... failures) {
        reusableAfter = List.of(Objects.requireNonNull(failures, "reusableAfter"));
        return this;
    }

    /** Adds a listener that also hears of the items made at start. */
    public final PoolBuilder<T> listener(PoolListener listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    /**
     * Hands items to the futures of callers who had to wait. Default: the pool's workers. {@code Runnable::run} does it
     * on the releasing thread, and suits continuations that never block. Failures always come from the workers.
     *
     * <p>If the executor rejects a task, or has not run it by the caller's deadline or soon after a close begins,
     * a worker completes the future instead. With {@code Runnable::run}, a release returns only when the continuations
     * that it set off have run. One that blocks may hold up another waiter's item until that waiter's deadline.
     */
    public final PoolBuilder<T> asyncExecutor(Executor executor) {
        asyncExecutor = Objects.requireNonNull(executor, "asyncExecutor");
        return this;
    }

    /**
     * Has each item also take a place of this limit, which other pools may share. Start-up does not wait for those of its
     * {@code min} items for which the limit has no free place. Default: none.
     */
    public final PoolBuilder<T> limit(SharedLimit limit) {
        this.limit = Objects.requireNonNull(limit, "limit");
        return this;
    }

    /** Lets tests decide when time passes, and which threads there are. */
    final PoolBuilder<T> environment(Environment environment) {
        this.environment = environment;
        return this;
    }

    /**
     * Starts the pool. With {@code failFast}, it waits for {@code min} items.
     *
     * @throws IllegalArgumentException if {@code min} is above {@code max}, or configuration cannot be applied
     * @throws PoolException if one of those items cannot be made; the others are destroyed
     */
    public final Pool<T> build() {
        return PoolEngine.start(blueprint());
    }

    /**
     * Returns the options as they are set so far.
     *
     * @throws IllegalArgumentException if {@code min} is above {@code max}, or configuration cannot be applied
     */
    public final PoolOptions options() {
        Map<Option, Setting> settings = new EnumMap<>(Option.class);
        for (Supplier<Map<Option, Setting>> change : changes) {
            settings.putAll(change.get());
        }
        if (!keyed) {
            Setting.checkUnkeyed(settings);
        }
        Setting.checkBounds(settings);
        Map<Option, Object> values = new EnumMap<>(Option.class);
        for (Map.Entry<Option, Setting> setting : settings.entrySet()) {
            values.put(setting.getKey(), setting.getValue().value());
        }
        return PoolOptions.defaults().with(name, values);
    }

    final Blueprint<T> blueprint() {
        PoolOptions options = options();
        if (factory instanceof Activating own
                && (!own.equals(preparation) || !options.skipReadyCheckWithin().isZero())) {
            throw new IllegalArgumentException((own.equals(preparation) ? "skipReadyCheckWithin" : "preparation")
                    + " cannot be set, because this factory's own check activates an item for each holder");
        }
        return new Blueprint<>(
                id(),
                options,
                new Hooks<>(factory, preparation, reusableAfter),
                List.copyOf(listeners),
                asyncExecutor,
                limit,
                new HoldForStage(),
                environment);
    }

    private String id() {
        if (name.isEmpty()) {
            return itemName.isEmpty() ? "pool-" + UNNAMED_POOLS.incrementAndGet() : itemName;
        }
        return itemName.isEmpty() ? name : name + "." + itemName;
    }

    final PoolBuilder<T> set(Option option, Object value) {
        changes.add(new ValueFromCode(option, option.check(value)));
        return this;
    }

    private boolean isAnonymous() {
        return name.isEmpty() && itemName.isEmpty();
    }

    private PoolBuilder<T> read(Map<?, ? extends @Nullable Object> settings, @Nullable OptionKeys keys) {
        Map<String, @Nullable String> copy = new HashMap<>();
        settings.forEach((key, value) -> copy.put(String.valueOf(key), value == null ? null : value.toString()));
        Supplier<Map<Option, Setting>> change = () -> (keys == null ? ownKeys() : keys).read(copy);
        if (keys != null || !isAnonymous()) {
            var unused = change.get(); // Fails here, where the caller's stack shows which settings are wrong.
        }
        changes.add(change);
        return this;
    }

    private OptionKeys ownKeys() {
        if (isAnonymous()) {
            throw new IllegalArgumentException("configure cannot tell which keys are meant for a pool with no name."
                    + " Call name(...), or pass a prefix to configure");
        }
        return OptionKeys.forPool(id());
    }

    /** The defaults are a layer of their own, so that overriding one in another spelling is no disagreement. */
    private static Map<String, @Nullable String> inherited(Properties settings) {
        // Only propertyNames() shows a default that is not text, and it throws if some key is not text.
        Iterable<?> keys = settings.keySet().stream().allMatch(String.class::isInstance)
                ? Collections.list(settings.propertyNames())
                : settings.stringPropertyNames();
        Map<String, @Nullable String> inherited = new HashMap<>();
        for (Object key : keys) {
            if (!settings.containsKey(key)) {
                inherited.put((String) key, settings.getProperty((String) key));
            }
        }
        return inherited;
    }

    private record ValueFromCode(Option option, Object value) implements Supplier<Map<Option, Setting>> {
        @Override
        public Map<Option, Setting> get() {
            return Map.of(option, new Setting(value, ""));
        }
    }

    private static final class HoldForStage implements StageFollower {
        @Override
        public <R> R follow(SlotLease<?> lease, R stage) {
            return ClientLease.holdFor(lease, stage);
        }
    }
}
