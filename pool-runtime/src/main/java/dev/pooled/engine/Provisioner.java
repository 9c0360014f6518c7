package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when items are created and destroyed, and keeps their number under max. Needs the lock, unless noted. */
final class Provisioner<T> {
    private final PoolEngine<T> pool;
    private final Slots<T> slots;
    private final Hooks<T> hooks;
    private final Backoff backoff;

    /** Every item from {@code create} until {@code destroy} has returned. */
    private final Set<T> items = Collections.newSetFromMap(new IdentityHashMap<>(4));

    private int min;
    private int max;
    private long created;
    private long admitted;
    private long destroyed;

    // A guess that any thread reads and writes without the lock; a stale one costs only a little time.
    private boolean checksAreQuick;

    Provisioner(PoolEngine<T> pool, Slots<T> slots, Hooks<T> hooks, Backoff backoff) {
        this.pool = pool;
        this.slots = slots;
        this.hooks = hooks;
        this.backoff = backoff;
    }

    int min() {
        return min;
    }

    int max() {
        return max;
    }

    long created() {
        return created;
    }

    /** Items that were created and made ready. */
    long admitted() {
        return admitted;
    }

    long destroyed() {
        return destroyed;
    }

    void setBounds(int min, int max) {
        this.min = min;
        this.max = max;
    }

    int checking() {
        return hooks.count(Role.CHECKING) + hooks.count(Role.CHECKING_SLOWLY);
    }

    int creating() {
        return hooks.count(Role.CREATING) + hooks.count(Role.CREATING_SLOWLY);
    }

    /** What counts against max: items in slots, and those that hooks are making or disposing of. */
    int places() {
        return slots.size() + hooks.size() - checking();
    }

    /** How many waiters can be served without any holder releasing. */
    int prospects() {
        int held = slots.size() - checking();
        if (held == 0) {
            return max;
        }
        return backoff.isFailing() ? checking() + creating() : Math.max(0, max - held - hooks.count(Role.OVERDUE));
    }

    @Nullable
    CreationFailure currentFailure(long now) {
        return backoff.current(now, creating() + hooks.count(Role.OVERDUE) > 0);
    }

    /** Starts as many creations as min and the waiters call for, and the limits allow. */
    void grow(int waiting) {
        int room = max - places();
        if (room <= 0) {
            return;
        }
        // A slow attempt earns each waiter one more, not one for every second that it lasts.
        int slow = hooks.count(Role.CREATING_SLOWLY);
        int expected = hooks.count(Role.CHECKING) + hooks.count(Role.CREATING) + Math.max(0, slow - waiting);
        int wanted = Math.max(waiting - expected, min - slots.size() - creating());
        int limit = pool.rules.maxConcurrentCreates - hooks.count(Role.CREATING_IN_VAIN);
        int starts = Math.min(Math.min(wanted, room), Math.min(limit, backoff.isFailing() ? 1 : limit) - creating());
        if (starts > 0 && backoff.isFailing()) {
            long now = pool.time.now();
            if (now < backoff.retryAt()) {
                pool.timer.watch(backoff.retryAt(), now);
                return;
            }
        }
        for (; starts > 0; starts--) {
            hooks.start(new Creation<>(pool));
        }
    }

    /** Accepts what {@code create} returned, or throws. Takes the lock. */
    void register(@Nullable T item) {
        if (item == null) {
            throw new NullPointerException("create returned null");
        }
        pool.lock.lock();
        try {
            if (!items.add(item)) {
                throw new IllegalStateException(
                        "create returned an object that is already in the pool; it must make a new one each time");
            }
            created++;
        } finally {
            pool.lock.unlock();
        }
    }

    void unregister(T item) {
        items.remove(item);
        destroyed++;
    }

    void welcome(T item, long expiresAt, long checkedAt) {
        backoff.succeeded();
        pool.events.outageEnded();
        admitted++;
        pool.dispatcher.offer(slots.admit(item, expiresAt, checkedAt));
        pool.upkeep.schedule(checkedAt);
    }

    void recordFailure(CreationFailure failure, int failuresBefore, long now) {
        backoff.failed(failure, failuresBefore, now);
        pool.milestones.creationFailed(pool.reports.refusal(failure));
    }

    /** Passes a failure on to those who waited for that attempt, unless they have something else to hope for. */
    void answerWaiters(long lastTicket, CreationFailure failure) {
        if (backoff.isFailing() && slots.usable() + creating() == 0) {
            pool.dispatcher.refuseUpTo(lastTicket, pool.reports.refusal(failure));
        }
        pool.dispatcher.dismissImpatient();
    }

    /** Sends the item of a reserved slot to a worker, to be checked. */
    void check(Slot<T> slot) {
        if (Slot.isRetired(slot.word())) {
            destroy(slot, null);
        } else {
            hooks.start(new Check<>(pool, slot));
        }
    }

    /** Needs no lock. */
    void recordCheckTime(long nanos) {
        boolean quick = nanos < Lane.SPIN / 2;
        if (quick != checksAreQuick) {
            checksAreQuick = quick;
        }
    }

    /** Whether the one waiter is likely to be served within microseconds. Needs no lock. */
    boolean expectsQuickCheck() {
        return checksAreQuick && hooks.count(Role.CHECKING) == 1 && pool.waiters.size() == 1;
    }

    /** Destroys the item of a reserved slot. No reason means that it was retired by a clear or a close. */
    Destruction<T> destroy(Slot<T> slot, @Nullable DestroyReason reason) {
        DestroyReason retirement = pool.isClosed() ? DestroyReason.CLOSED : DestroyReason.CLEARED;
        return destroyItem(slots.evict(slot), reason == null ? retirement : reason);
    }

    Destruction<T> destroyItem(T item, DestroyReason reason) {
        Destruction<T> destruction = new Destruction<>(pool, item, reason);
        hooks.start(destruction);
        return destruction;
    }

    /** Retires every item that exists, and returns the destructions of those that were idle. */
    ArrayDeque<Destruction<T>> retireAll(DestroyReason reason) {
        hooks.abandonAll(reason, reason == DestroyReason.CLOSED);
        ArrayDeque<Destruction<T>> destructions = new ArrayDeque<>();
        for (Slot<T> slot : slots.all()) {
            if (slots.reserveOrRetire(slot)) {
                destructions.add(destroy(slot, reason));
            }
        }
        // A clear usually follows a repair, such as new credentials.
        backoff.retryAtOnce();
        return destructions;
    }
}
