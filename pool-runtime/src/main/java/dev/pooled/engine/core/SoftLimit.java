package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A limit on ordinary leases that lies below {@code max}: the size that the {@link Sizer} has chosen, or what the reserve
 * for {@link Nesting} leaves. Items above it lie on a <i>shelf</i>, where the fast path does not find them.
 *
 * <p>It fails nobody. A thread that holds an item may pass it, and so may a caller who is half way to their timeout.
 */
@UnderLock
final class SoftLimit<T> {
    /** An item that has lain on the shelf of a self-sizing pool for this long is surplus. */
    private static final long SURPLUS = 30 * Time.SECOND;

    private final PoolContext<T> pool;
    private final Partition<T> partition;
    private final Nesting nesting;
    private final Outbox outbox;
    private final WaitQueue<T> waiters;
    private final Calls<T> calls;
    private final Inventory<T> inventory;
    private @Nullable Sizer sizer;
    private long nextSample;

    /** When a caller of this partition that stands for progress was last served, while there is a reserve. */
    private long progressAt;

    SoftLimit(Partition<T> partition, Stock stock, WaitQueue<T> waiters, Calls<T> calls, Inventory<T> inventory) {
        this.pool = partition.pool;
        this.partition = partition;
        this.nesting = pool.nesting;
        this.outbox = stock.outbox;
        this.waiters = waiters;
        this.calls = calls;
        this.inventory = inventory;
        this.sizer = pool.rules.autoSize ? new Sizer() : null;
    }

    /** Whether there may be a limit at all. While there is none, nothing else here costs anything. */
    boolean isOn() {
        return nesting.reserveAbove(0) > 0 || (sizer != null && sizer.limit() != Sizer.NO_LIMIT);
    }

    boolean isResting() {
        return (sizer == null || sizer.isIdle()) && inventory.shelved() == 0;
    }

    /** The size that has been chosen, or else {@code max}. */
    int size() {
        return Math.min(inventory.max(), sizer == null ? Sizer.NO_LIMIT : sizer.size());
    }

    /** The most items that may be off the shelf once this waiter has one. Null stands for an ordinary caller. */
    private int limitFor(@Nullable Waiter<T> waiter, boolean mayGrow) {
        int limit = besideReserve(waiter == null ? 0 : waiter.level(), mayGrow);
        return (waiter != null && waiter.rank() > 0) || sizer == null ? limit : Math.min(limit, sizer.limit());
    }

    /**
     * A server or a shared limit may refuse an item when it is needed, so the reserve is made of items that exist. Keys
     * share one, since each could not afford its own.
     */
    private int besideReserve(int level, boolean mayGrow) {
        int places = mayGrow || pool.rules.keyed ? inventory.max() : Math.min(inventory.max(), inventory.items());
        int limit = Math.max(1, places - nesting.reserveAbove(level));
        int kept = mayGrow ? 0 : inventory.keptFrom(level);
        return kept == 0 ? limit : Math.min(limit, inventory.items() - kept);
    }

    /** Items in slow hooks do not count, or a silent backend would keep the pool from its others. */
    private int circulating() {
        return inventory.items()
                - inventory.shelved()
                - calls.onPoolItems()
                + calls.count(Step.CHECK, Status.ON_TIME)
                + calls.count(Step.RESET, Status.ON_TIME);
    }

    /** Whether an item in hand must go on the shelf, instead of to this waiter. */
    boolean isExceededFor(@Nullable Waiter<T> waiter) {
        return isOn() && circulating() > limitFor(waiter, false);
    }

    /** Whether nested leases need the item in hand, so that other keys and pools must wait for the next one. */
    boolean isReserved(@Nullable Waiter<T> first) {
        return nesting.reserveAbove(0) > 0
                && circulating() > besideReserve(0, false)
                && (!pool.rules.keyed || inventory.keptFrom(0) > 0)
                && (first == null || !(first.depth > 0 ? first.isJob : first.mayUseReserve));
    }

    boolean mayUnshelve() {
        return allowance(false) > 0;
    }

    /** How many more items may be made for the waiters. */
    int allowance() {
        return allowance(true);
    }

    private int allowance(boolean mayGrow) {
        if (!isOn()) {
            return Integer.MAX_VALUE;
        }
        int circulating = circulating();
        int passing = Math.min(
                limitFor(waiters.first(), mayGrow) - circulating, waiters.ranked() - calls.countedOn(Step.CHECK));
        return Math.max(limitFor(null, mayGrow) - circulating, passing);
    }

    /** Called for a caller who has to wait. */
    void joined(Waiter<T> waiter, long now) {
        if (isOn() || waiter.holds > 0) {
            waiter.heldBack = waiters.size() > calls.countedOn(Step.CHECK);
            outbox.watch(Math.min(waiter.urgentAt(), now + Sizer.WINDOW), now);
        }
    }

    void served(Waiter<T> waiter) {
        if (nesting.reserveAbove(0) > 0 && !waiter.isJob) {
            progressAt = pool.time.now();
            nesting.progressAt = progressAt;
            if (waiter.depth > 0) {
                nesting.nestedAt = progressAt;
            } else if (waiter.heldBack) {
                nesting.heldBack++;
            }
        }
    }

    /** Lets those pass who would otherwise fail. Returns whether there are any new ones. */
    boolean hurry(long now) {
        if (!isOn() || now < waiters.nextUrgent()) {
            return false;
        }
        if (pool.deadlocks.isAnyNesting()) {
            nesting.nestedAt = now;
        }
        waiters.hurry(now, nesting.rushEnds());
        return true;
    }

    /** Does whatever is due because time has passed, and asks for the next tick. */
    void tick(long now) {
        if (pool.rules.autoSize != (sizer != null)) {
            sizer = sizer == null ? new Sizer() : null;
        }
        if (sizer != null) {
            resize(sizer, now);
        } else if (!isOn()) {
            inventory.emptyShelf();
        }
        if (nesting.isUnfounded(pool.items)) {
            nesting.giveUpReserve();
        }
        if ((isOn() && waiters.size() > 0) || waiters.hasHolders()) {
            hurry(now);
            breakDeadlock(now);
            giveUpReserveIfStalled(now);
            outbox.watch(Math.min(isOn() ? waiters.nextUrgent() : Time.NEVER, now + Sizer.WINDOW / 2), now);
        }
    }

    /** Sees to it that samples are taken, if the pool sizes itself and has items. */
    void schedule() {
        if (sizer != null && inventory.items() > 0 && !pool.closing) {
            outbox.upkeep.ringBy(nextSample);
        }
    }

    private void resize(Sizer sizing, long now) {
        if (now >= nextSample) {
            long leases = 0;
            int inUse = 0;
            for (Place<T> place : inventory.places()) {
                long word = place.word;
                leases += Slot.stamp(word);
                inUse += Slot.isWithCaller(word) ? 1 : 0;
                if (Slot.isShelved(word)
                        && now - place.shelvedAt >= SURPLUS
                        && inventory.spare() > 0
                        && inventory.reserveUnused(place, word)) {
                    inventory.destroy(place, DestroyReason.RESIZED);
                }
            }
            int checked = calls.countedOn(Step.CHECK);
            // An item that is idle for an instant, while its waiter wakes, is in use all the same.
            inUse = waiters.size() > checked ? Math.max(inUse, circulating()) : inUse + checked;
            nextSample =
                    now + sizing.sample(pool.time.wall(), leases, inUse, waiters.size() > checked, inventory.max());
        }
        schedule();
    }

    private void giveUpReserveIfStalled(long now) {
        Waiter<T> ordinary = null;
        for (Waiter<T> waiter = waiters.first(); waiter != null && ordinary == null; waiter = waiter.behind) {
            if (waiter.depth > 0 && !waiter.isJob) {
                // Lending it now would only add to those who wait for it.
                served(waiter);
                return;
            }
            ordinary = waiter.depth == 0 ? waiter : null;
        }
        // Callers who wait for a backend would not be helped.
        boolean isInTheWay = calls.count(Step.CREATE, Status.ON_TIME) == 0
                && (inventory.shelved() > 0
                        || (pool.rules.keyed && inventory.isShort())
                        || (allowance() <= 0 && besideReserve(0, true) < inventory.max()));
        progressAt = isInTheWay ? progressAt : now;
        long since = Math.max(progressAt, inventory.isShort() ? nesting.progressAt : 0);
        if (ordinary != null && now - Math.max(ordinary.since, since) >= nesting.patience()) {
            nesting.giveUpReserve();
        }
    }

    /** If every holder that could serve the waiters is waiting too, lets them have the reserve, or else fails one. */
    private void breakDeadlock(long now) {
        Deadlocks.Standstill standstill = waiters.hasHolders()
                ? pool.deadlocks.find(partition.source(), pool.total, pool.options.max(), inventory.isShort(), now)
                : null;
        if (standstill == null) {
            return;
        }
        List<ThreadWaiter<T>> line = new ArrayList<>();
        for (Waiter<T> waiter = waiters.first(); waiter != null; waiter = waiter.behind) {
            if (waiter instanceof ThreadWaiter<T> thread) {
                line.add(thread);
            }
        }
        List<ThreadWaiter<T>> holders =
                line.stream().filter(waiter -> waiter.holds > 0).toList();
        long sinceLast = now - pool.deadlocks.brokenAt;
        boolean isCertain = standstill.isFull()
                && (sinceLast < Nesting.PATIENCE
                        || (holders.stream().noneMatch(holder -> nesting.isProducer(holder.holder()))
                                && Deadlocks.looksNested(line)));
        boolean isLate =
                sinceLast >= Deadlocks.CERTAIN && holders.stream().anyMatch(holder -> now >= holder.hopelessAt());
        if (isCertain || isLate) {
            pool.deadlocks.brokenAt = now;
            nesting.deadlocked();
            for (ThreadWaiter<T> holder : holders) {
                if (holder.depth == 0) {
                    // It was taken for a producer or a job. What the last one frees must go to it all the same.
                    holder.isJob = false;
                    waiters.moveUp(holder, holder.holds);
                    nesting.note(holder.holder(), holder.holds);
                }
            }
            waiters.refuse(
                    holders.get(holders.size() - 1),
                    partition.refusals.deadlock(pool.holders(standstill.slots()), standstill.bound()));
        } else if (!standstill.isFull()) {
            waiters.hurry(holders.get(0), true);
        }
    }
}
