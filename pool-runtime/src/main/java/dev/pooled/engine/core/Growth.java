package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.core.Policy.Decision;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes the partition's demand to the {@link Policy}, and starts the creations that it decides on. */
@UnderLock
final class Growth<T> {
    /** A key whose first waiter has been first for this long does not count on its own items. */
    private static final long STALL = Health.SLOW / 4;

    private final PoolContext<T> pool;
    private final IdleSlots<Place<T>> idle;
    private final Stock stock;
    private final Health health;
    private final WaitQueue<T> waiters;
    private final Calls<T> calls;
    private final Inventory<T> inventory;

    private final SoftLimit<T> softLimit;

    /** Whether one creation is due only to learn if they still fail. */
    boolean trial;

    private long firstTicket;
    private long stallsAt;

    Growth(
            Partition<T> partition,
            Stock stock,
            WaitQueue<T> waiters,
            Calls<T> calls,
            Inventory<T> inventory,
            SoftLimit<T> softLimit) {
        this.softLimit = softLimit;
        this.pool = partition.pool;
        this.idle = partition.idle;
        this.stock = stock;
        this.health = calls.health;
        this.waiters = waiters;
        this.calls = calls;
        this.inventory = inventory;
    }

    /**
     * How many waiters can be served without any holder releasing.
     *
     * @param hopeful whether to count on creations in a pool that has yet to finish one
     */
    int servableWithoutRelease(boolean hopeful) {
        int tended = calls.countedOn(Step.CHECK) + calls.countedOn(Step.RESET);
        // Destroying an item, or giving up a creation that was cleared away, frees a place soon.
        int freeSoon = (int) Math.min(
                Integer.MAX_VALUE - tended,
                (long) inventory.prospects()
                        + inventory.shelved()
                        + calls.size()
                        - calls.onPoolItems()
                        - calls.count(Status.OVERDUE));
        if (!health.isDown() && (hopeful || (calls.count(Step.CREATE, Status.SLOW) == 0 && stock.admitted > 0))) {
            return tended + Math.max(0, freeSoon);
        }
        boolean noHolder = inventory.items() == calls.onPoolItems();
        if (hopeful && noHolder) {
            return Integer.MAX_VALUE;
        }
        // Whoever would find nothing else gets the next attempt, and so its failure instead of a refusal.
        int next = noHolder && (!inventory.isShort() || freeSoon > 0) ? 1 : 0;
        return tended + Math.max(next, Math.min(calls.countedOn(Step.CREATE), pool.rules.maxConcurrentCreates));
    }

    void grow() {
        boolean suspended = pool.suspended;
        if (trial && (suspended || inventory.items() > 0)) {
            trial = false;
        }
        int belowMin = trial ? Math.max(1, inventory.min()) : -inventory.spare();
        int room = inventory.room();
        Waiter<T> first = waiters.first();
        if (health.hasFailed()) {
            health.observe(
                    first != null || belowMin > 0 || calls.wanted(Step.CREATE) > 0,
                    inventory.items() > 0,
                    pool.time.now());
        }
        health.suspect(
                calls.anySlow() || (first != null && health.checksFail(first) && calls.countedOn(Step.CHECK) > 0));
        if (inventory.renewals > 0
                && (room <= 0 || suspended || stock.removed || health.isDown() || inventory.isRefused())) {
            inventory.renewals = 0;
        }
        Decision decision = decide(belowMin, room);
        boolean probes = decision == Decision.Other.PROBE;
        Decision.Create create = decision instanceof Decision.Create some ? some : null;
        int places = create != null ? create.count() : probes ? 1 : 0;
        int wanted = create != null ? create.forCallers() : places;
        if (first != null && first.level() > 0 && wanted > waiters.ranked()) {
            // What the first may take from a reserve of all keys, those behind it may not.
            places = wanted = waiters.ranked();
        }
        int granted = inventory.claim(
                wanted,
                places - wanted,
                first == null ? 0 : first.level(),
                wanted > 0 && first != null && isStalled(first));
        if (create != null) {
            inventory.renewals -= Math.max(0, granted - (create.count() - create.renewals()));
        }
        for (int left = granted; left > 0; left--) {
            create(probes);
        }
        // A probe that others leave no place for makes room among its own.
        makeRoom(probes && granted == 0 ? decide(belowMin, 0) : decision);
    }

    private boolean isStalled(Waiter<T> first) {
        if (!pool.rules.keyed || inventory.items() == 0) {
            return false;
        }
        long now = pool.time.now();
        if (first.ticket != firstTicket) {
            firstTicket = first.ticket;
            stallsAt = now + STALL;
        }
        stock.outbox.watch(now < stallsAt ? stallsAt : Time.NEVER, now);
        return now >= stallsAt;
    }

    private Decision decide(int belowMin, int room) {
        int waiting = waiters.size();
        boolean healthy = health.state() == Health.State.HEALTHY;
        // The common cases, without the cost of describing them.
        if (stock.closed || (room <= 0 && healthy) || (waiting == 0 && belowMin <= 0 && inventory.renewals == 0)) {
            return Decision.Other.NOTHING;
        }
        Decision decision = Policy.decide(new Policy.Demand(
                waiting,
                Math.min(
                        softLimit.allowance(),
                        waiting - calls.countedOn(Step.CHECK) - calls.count(Step.RESET, Status.ON_TIME)),
                belowMin,
                inventory.renewals,
                room,
                health.state(),
                new Policy.Creations(
                        calls.count(Step.CREATE, Status.ON_TIME),
                        calls.count(Step.CREATE, Status.SLOW),
                        calls.count(Step.CREATE, Status.ABANDONED),
                        pool.rules.maxConcurrentCreates),
                healthy ? new Policy.Slowness(0, false, false, false) : slowness()));
        boolean onlyTrial = trial && waiting == 0 && inventory.min() == 0;
        if (decision != Decision.Other.NOTHING && (onlyTrial || health.isDown())) {
            long retryAt = onlyTrial ? health.trialAt() : health.retryAt(waiting > 0);
            if (pool.time.now() < retryAt) {
                stock.outbox.upkeep.ringBy(retryAt);
                return Decision.Other.NOTHING;
            }
        }
        return decision;
    }

    private Policy.Slowness slowness() {
        boolean probing = false;
        boolean stopping = false;
        for (FactoryCall<T> call = calls.newest(); call != null; call = call.older) {
            // A new item that is as slow to answer as the old ones shows that the backend is.
            boolean asSlow = call.purpose == Step.CREATE && call.running == Step.CHECK && !call.preparing;
            probing |= call.isProbe && (call.status == Status.ON_TIME || (call.status == Status.SLOW && asSlow));
            stopping |= call.stoppedEarly && call.isWanted();
        }
        FactoryCall<T> newest = newestSlowCreation();
        return new Policy.Slowness(
                calls.count(Step.CHECK, Status.SLOW),
                probing,
                stopping || inventory.isFreeingAPlace(),
                // Until one has succeeded, the pool cannot tell that the others take longer than they should.
                newest != null && calls.count(Step.CREATE, Status.SLOW) > 1 && (newest.isProbe || stock.admitted > 0));
    }

    @Nullable
    FactoryCall<T> newestSlowCreation() {
        FactoryCall<T> call = calls.newest();
        while (call != null && !(call.purpose == Step.CREATE && call.status == Status.SLOW)) {
            call = call.older;
        }
        return call;
    }

    private void makeRoom(Decision decision) {
        if (decision == Decision.Other.STOP_CREATION) {
            FactoryCall<T> creation = Objects.requireNonNull(newestSlowCreation());
            calls.stop(creation);
            creation.stoppedEarly = true;
        } else if (decision == Decision.Other.DESTROY_IDLE_ITEM) {
            Place<T> place = idle.reserve();
            if (place != null) {
                inventory.destroy(place, DestroyReason.NOT_READY);
            }
        }
    }

    private void create(boolean asProbe) {
        trial = false;
        FactoryCall<T> creation = inventory.newCreation();
        creation.isProbe = asProbe;
        creation.inOutage = health.isDown() || (asProbe && calls.anySlow());
        creation.lastTicket = waiters.lastTicket();
        creation.failuresBefore = health.failures();
        long now = pool.time.now();
        health.tried(now);
        // The clock starts again with create itself. This bounds the wait for a thread.
        calls.expectFrom(creation, Step.CREATE, now);
        calls.start(creation);
    }
}
