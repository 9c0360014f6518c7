package dev.pooled.engine;

import dev.pooled.LeaseInfo;
import dev.pooled.ManagedPool;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.event.SeenLease;
import dev.pooled.engine.exec.Time;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The half of the API that is the same for a pool with keys and one without. */
abstract class Engine<T> implements ManagedPool, Controls {
    final Wiring<T> wiring;
    final Rules rules;
    private volatile @Nullable Runnable beforeClear;

    Engine(Wiring<T> wiring) {
        this.wiring = wiring;
        this.rules = wiring.pool.rules;
    }

    static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("timeout must not be negative, but is " + timeout);
        }
        return Time.nanos(timeout);
    }

    @Override
    public final void clear() {
        announceClear();
        wiring.lifecycle.clear(wiring.lifecycle.all());
    }

    @Override
    public final CompletableFuture<Void> clearAsync() {
        announceClear();
        return wiring.lifecycle.clearAsync(wiring.lifecycle.all());
    }

    private void announceClear() {
        Runnable action = beforeClear;
        if (action != null) {
            action.run();
        }
    }

    @Override
    public final void beforeClear(Runnable action) {
        beforeClear = action;
    }

    @Override
    public final CompletableFuture<Void> whenOldItemsGone() {
        return wiring.lifecycle.whenOldItemsGone();
    }

    @Override
    public final void resize(int min, int max) {
        wiring.lifecycle.reconfigure(options -> options.withSize(min, max));
    }

    @Override
    public final void reconfigure(Map<String, String> settings) {
        wiring.lifecycle.reconfigure(options -> options.reconfigured(settings));
    }

    @Override
    public final void setOptions(PoolOptions options) {
        wiring.lifecycle.reconfigure(before -> options);
    }

    @Override
    public final CompletableFuture<Void> suspend() {
        return wiring.lifecycle.suspend();
    }

    @Override
    public final void resume() {
        wiring.lifecycle.resume();
    }

    @Override
    public final void retryCreation() {
        wiring.lifecycle.retryCreation();
    }

    @Override
    public final void keepLastItem() {
        wiring.pool.keepsLastItem = true;
    }

    @Override
    public final String id() {
        return wiring.id;
    }

    @Override
    public final PoolOptions options() {
        return wiring.pool.options;
    }

    @Override
    public final List<LeaseInfo> leases() {
        List<SeenLease> seen = new ArrayList<>();
        wiring.lifecycle.all().forEach(partition -> seen.addAll(partition.leases()));
        return SeenLease.describe(seen);
    }

    @Override
    public final boolean isClosed() {
        return wiring.lifecycle.isClosed();
    }

    @Override
    public final void addListener(PoolListener listener) {
        wiring.listeners.add(listener);
    }

    @Override
    public final void removeListener(PoolListener listener) {
        wiring.listeners.remove(listener);
    }

    @Override
    public final void close() {
        closeWithin(options().closeTimeout());
    }

    @Override
    public final void closeWithin(Duration timeout) {
        wiring.lifecycle.closeWithin(nanos(timeout));
    }

    @Override
    public final CompletableFuture<Void> closeAsync() {
        return wiring.lifecycle.closeAsync();
    }

    @Override
    public final String toString() {
        return "Pool " + wiring.id;
    }
}
