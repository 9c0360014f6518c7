package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;

/** The ready check of an item that is in the pool, for a waiter or to keep it alive. */
final class Check<T> extends ReadyingHook<T> {
    private final Slot<T> slot;
    private final T item;
    private final boolean foundNotReady;
    private boolean passed;

    /** Takes over the caller's reservation. */
    Check(PoolEngine<T> pool, Slot<T> slot) {
        super(pool, Role.CHECKING);
        this.slot = slot;
        this.item = slot.item();
        this.foundNotReady = slot.foundNotReady;
        slot.foundNotReady = false;
    }

    @Override
    void work() {
        passed = makeReady(item, foundNotReady) == null;
    }

    @Override
    void abandon(DestroyReason reason) {
        super.abandon(reason);
        pool.slots.evict(slot);
    }

    @Override
    boolean isChecking() {
        return true;
    }

    @Override
    void overran(TimeoutException timeout, long now) {
        if (role.isWanted()) {
            abandon(DestroyReason.NOT_READY);
            reportOverrunCheck(timeout);
        }
    }

    @Override
    void conclude() {
        if (fate != null) {
            pool.provisioner.destroyItem(item, fate);
        } else if (passed) {
            slot.checkedAt = endedAt;
            pool.dispatcher.offer(slot);
        } else {
            pool.provisioner.destroy(slot, DestroyReason.NOT_READY);
        }
    }
}
