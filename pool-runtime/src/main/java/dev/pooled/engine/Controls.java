package dev.pooled.engine;

import dev.pooled.PoolOptions;
import java.util.concurrent.CompletableFuture;

/** What a container may ask of an engine beyond the public API. {@code Hosting} describes each method. */
public interface Controls {
    CompletableFuture<Void> suspend();

    void resume();

    void retryCreation();

    void keepLastItem();

    void setOptions(PoolOptions options);

    void beforeClear(Runnable action);
}
