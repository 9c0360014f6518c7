package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.ItemFactory;
import dev.pooled.Lease;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What runs on a caller's own thread, without the lock: taking an idle item and giving it back. The common case of each
 * is one compare-and-set, in a method small enough to inline.
 */
final class Lender<T> {
    private final PoolEngine<T> pool;
    private final ItemFactory<T> factory;
    private final Rules rules;
    private final Gate gate;
    private final IdleSlots<T> idle;
    private final boolean inspectsOnRelease;

    Lender(PoolEngine<T> pool, ItemFactory<T> factory, Rules rules, Gate gate, IdleSlots<T> idle) {
        this.pool = pool;
        this.factory = factory;
        this.rules = rules;
        this.gate = gate;
        this.idle = idle;
        this.inspectsOnRelease = rules.inspectsOnRelease;
    }

    SlotLease<T> lease(long timeout) {
        Slot<T> slot = idle.hinted();
        long word = slot == null ? Slot.NONE : slot.peek();
        if (slot != null && gate.isOpen() && slot.tryTake(word, true)) {
            word = Slot.taken(word, true);
        } else {
            slot = gate.isOpen() ? idle.takeAnother(slot, true) : null;
            if (slot == null) {
                slot = Objects.requireNonNull(OutOfLine.takeOrWait(this, timeout, true));
            }
            word = slot.word();
        }
        // The one place that allocates, so that escape analysis can remove it.
        return new SlotLease<>(slot, word);
    }

    Optional<Lease<T>> tryLease() {
        Slot<T> slot = takeOrWait(rules.leaseTimeout, false);
        return slot == null ? Optional.empty() : Optional.of(new SlotLease<>(slot, slot.word()));
    }

    @Nullable
    Slot<T> takeOrWait(long timeout, boolean waitsForHolders) {
        Slot<T> slot = takeIdle();
        return isLent(slot) ? slot : ThreadWaiter.await(pool, timeout, waitsForHolders, slot);
    }

    <R> CompletableFuture<R> leaseAsync(long timeout, Function<? super SlotLease<T>, R> dress) {
        Slot<T> slot = takeIdle();
        return slot != null && isLent(slot)
                ? CompletableFuture.completedFuture(dress.apply(new SlotLease<>(slot, slot.word())))
                : FutureWaiter.enqueue(pool, timeout, dress, slot);
    }

    static boolean isLent(@Nullable Slot<?> slot) {
        return slot != null && Slot.isLeased(slot.word());
    }

    /** Returns a leased slot, or a reserved one whose item a worker must see first, or null if the caller must queue. */
    private @Nullable Slot<T> takeIdle() {
        if (gate.isOpen()) {
            return idle.take(true);
        }
        while (!rules.alwaysQueues && mayOvertake()) {
            Slot<T> slot = idle.take(!rules.vetsOnLease);
            if (slot == null) {
                return null;
            }
            if (!rules.vetsOnLease || vet(slot)) {
                if (isLent(slot)) {
                    announce(slot);
                }
                return slot;
            }
        }
        return null;
    }

    private boolean mayOvertake() {
        if (!gate.isContended()) {
            return true;
        }
        ThreadWaiter<?> first = gate.overtakable();
        return first != null && first.isYoung();
    }

    private void announce(Slot<T> slot) {
        if (rules.leakThreshold != Time.NEVER) {
            slot.takenBy = traceCaller();
        }
        pool.events.leaseGrantedAtOnce();
    }

    /** The caller's stack, if leaks are tracked. */
    @Nullable
    Throwable traceCaller() {
        return rules.leakThreshold == Time.NEVER ? null : new Throwable("The lease was taken here");
    }

    /**
     * Does what this thread can to make a reserved slot a lease. Returns false if the item had to go. Otherwise the
     * slot is leased, or still reserved because a worker must check or prepare the item.
     */
    boolean vet(Slot<T> slot) {
        if (rules.needsCheck(slot) && !rules.hasExpired(slot)) {
            // An interrupted thread would fail the check of one healthy item after another.
            if (!rules.checksInline || Thread.currentThread().isInterrupted()) {
                return true;
            }
            try {
                if (!pool.preparation().isReady(slot.item())) {
                    slot.foundNotReady = true;
                    return true;
                }
            } catch (Throwable failure) {
                keepInterrupt(failure);
                pool.events.preparationFailed(failure);
                pool.dispatcher.discard(slot, DestroyReason.NOT_READY);
                return false;
            }
            if (rules.trustWindow != 0) {
                slot.checkedAt = pool.time.now();
            }
        }
        boolean expired = rules.hasExpired(slot);
        if (!expired && slot.tryLend()) {
            return true;
        }
        pool.dispatcher.discard(slot, expired ? DestroyReason.MAX_LIFETIME : null);
        return false;
    }

    void release(Slot<T> slot, long lease) {
        boolean published = !inspectsOnRelease && slot.tryQuickRelease(lease);
        if (published) {
            idle.released(slot);
        }
        if (!published || gate.isContended()) {
            OutOfLine.finishRelease(this, slot, lease, published);
        }
    }

    void finishRelease(Slot<T> slot, long lease, boolean published) {
        if (!published) {
            if (!releaseWithCare(slot, lease)) {
                return;
            }
            idle.released(slot);
        }
        if (gate.isContended()) {
            callAttention();
        }
    }

    private boolean releaseWithCare(Slot<T> slot, long lease) {
        if (!inspectsOnRelease && idle.publish(slot, lease)) {
            return true;
        }
        // Winning this first means that reset runs once, and never under the next holder.
        if (!slot.tryEndLease(lease)) {
            return false;
        }
        DestroyReason reason = inspect(slot);
        if (reason == null && idle.publish(slot, slot.word())) {
            return true;
        }
        pool.dispatcher.discard(slot, reason);
        return false;
    }

    private @Nullable DestroyReason inspect(Slot<T> slot) {
        if (Slot.hasFailed(slot.word())) {
            return DestroyReason.WORK_FAILED;
        }
        try {
            if (rules.resets) {
                factory.reset(slot.item());
            }
        } catch (Throwable failure) {
            keepInterrupt(failure);
            pool.events.warn("reset failed, so the item is destroyed", failure);
            return DestroyReason.RESET_FAILED;
        }
        return rules.wear(slot);
    }

    /**
     * Sees that a waiter gets the item just published. A young thread is only woken to compete for it: meanwhile running
     * threads can use the item, where a hand-over would leave it unused for a whole context switch.
     */
    private void callAttention() {
        ThreadWaiter<?> first = gate.overtakable();
        if (first == null || !first.tryNudge()) {
            pool.dispatcher.serveWaiters();
        }
    }

    void invalidate(Slot<T> slot, long lease) {
        if (slot.tryEndLease(lease)) {
            pool.dispatcher.discard(slot, DestroyReason.INVALIDATED);
        }
    }

    void workFailed(Slot<T> slot, long lease, Throwable failure) {
        try {
            if (rules.reusableAfter.stream().anyMatch(type -> type.isInstance(failure))
                    || factory.isReusableAfter(failure)) {
                return;
            }
        } catch (Throwable undecided) {
            pool.events.warn("isReusableAfter failed, so the item is destroyed", undecided);
        }
        slot.markFailed(lease);
    }

    IllegalStateException leaseEnded() {
        return new IllegalStateException(pool.id() + ": this lease has ended, and its item is no longer yours to use");
    }

    private static void keepInterrupt(Throwable failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
    }
}
