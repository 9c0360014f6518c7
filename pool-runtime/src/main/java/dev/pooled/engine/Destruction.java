package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;

/** The one call of {@code destroy} for an item. The item keeps its place under max until that returns. */
final class Destruction<T> extends Hook<T> {
    private final T item;
    private final DestroyReason reason;

    /** Guarded by the pool's lock. */
    private boolean done;

    Destruction(PoolEngine<T> pool, T item, DestroyReason reason) {
        super(pool, Role.DESTROYING);
        this.item = item;
        this.reason = reason;
    }

    boolean isDone() {
        return done;
    }

    @Override
    void perform(boolean mayUseExecutor) {
        pool.workers.destroyers.execute(this);
    }

    @Override
    public void run() {
        try {
            pool.hooks.beginStep(this, "destroy", pool.time.now(), Time.NEVER, pool.rules.creationTimeout);
            pool.factory.destroy(item);
        } catch (Throwable failure) {
            forbidInterrupt();
            pool.events.warn("destroy failed", failure);
        }
        forbidInterrupt();
        pool.events.itemDestroyed(reason);
        pool.lock.lock();
        try {
            done = true;
            pool.hooks.finish(this);
            pool.provisioner.unregister(item);
            pool.dispatcher.settle();
        } finally {
            pool.lock.unlock();
        }
    }

    @Override
    boolean isChecking() {
        return false;
    }

    @Override
    void overran(TimeoutException timeout, long now) {
        pool.events.later(() -> pool.events.warn("destroy is overdue, and keeps its place under max", timeout));
    }
}
