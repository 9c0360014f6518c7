package dev.pooled.engine;

import dev.pooled.ItemFactory;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PreparationStrategy;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Everything that a pool is built from. */
public record Blueprint<T>(
        String id,
        PoolOptions options,
        ItemFactory<T> factory,
        @Nullable PreparationStrategy<T> preparation,
        List<PoolListener> listeners,
        @Nullable Executor asyncExecutor,
        Clock clock,
        List<Class<? extends Throwable>> reusableAfter) {}
