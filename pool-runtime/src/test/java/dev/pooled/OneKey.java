package dev.pooled;

import dev.pooled.engine.Blueprint;
import dev.pooled.engine.KeyedEngine;

/** One key of a keyed pool under a shared limit, with {@code maxPerKey} for its {@code max} and room to spare around it. */
final class OneKey extends OverKeys<String, CountedItem> {
    private static final String KEY = CountedItem.SECRET;

    private OneKey(KeyedPool<String, CountedItem> keyed) {
        super(keyed, () -> KEY);
    }

    /** The builder's factory must be a {@link Factory}. */
    static Pool<CountedItem> build(PoolBuilder<CountedItem> builder) {
        Blueprint<CountedItem> plain = builder.blueprint();
        PoolOptions options = plain.options();
        KeyedPool<String, CountedItem> keyed = KeyedEngine.start(
                new Blueprint<>(
                        plain.id(),
                        options.withSize(options.min(), PoolOptions.UNLIMITED, options.max()),
                        plain.hooks(),
                        plain.listeners(),
                        plain.asyncExecutor(),
                        SharedLimit.of(1_000_000),
                        plain.stageFollower(),
                        plain.environment()),
                null);
        OneKey pool = new OneKey(keyed);
        try {
            if (options.failFast()) {
                keyed.fill(KEY);
            } else {
                pool.beginFilling();
            }
        } catch (PoolException failure) {
            keyed.close();
            throw failure;
        }
        return pool;
    }

    /** A key that nobody has used has no {@code min}. */
    private void beginFilling() {
        if (keyed.keys().isEmpty()) {
            var filled = PoolFixture.inThread(() -> keyed.fill(KEY));
            Eventually.until(
                    "the key to be added",
                    () -> filled.isDone() || !keyed.keys().isEmpty());
        }
    }

    @Override
    public void resize(int min, int max) {
        keyed.resize(min, PoolOptions.UNLIMITED, max);
        beginFilling();
    }

    @Override
    public PoolOptions options() {
        PoolOptions options = keyed.options();
        return options.withSize(options.min(), options.maxPerKey(), PoolOptions.UNLIMITED);
    }

    /** The counting factory, for a pool with or without keys. */
    record Factory(CountingFactory factory) implements ItemFactory<CountedItem>, KeyedItemFactory<String, CountedItem> {
        @Override
        public CountedItem create() throws Exception {
            return factory.create();
        }

        @Override
        public CountedItem create(String key) throws Exception {
            return factory.create();
        }

        @Override
        public void reset(CountedItem item) throws Exception {
            factory.reset(item);
        }

        @Override
        public void destroy(CountedItem item) throws Exception {
            factory.destroy(item);
        }

        @Override
        public boolean isReusableAfter(Throwable failure) {
            return factory.isReusableAfter(failure);
        }

        @Override
        public boolean isWorthRetrying(Throwable failure) {
            return factory.isWorthRetrying(failure);
        }
    }
}
