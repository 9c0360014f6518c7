package dev.pooled.engine;

import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.SharedLimit;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.hook.Hooks;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Everything that a pool is built from. */
public record Blueprint<T>(
        String id,
        PoolOptions options,
        Hooks<T> hooks,
        List<PoolListener> listeners,
        @Nullable Executor asyncExecutor,
        @Nullable SharedLimit limit,
        StageFollower stageFollower,
        Environment environment) {}
