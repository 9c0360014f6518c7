package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.core.Policy.Decision;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes the pool's demand to the {@link Policy}, and does what that decides. */
@UnderLock
final class Growth<T> {
    private static final long STALL = 250 * Time.MILLISECOND;

    private final Common<T> common;
    private final Rules rules;
    private final Time time;
    private final IdleSlots<Place<T>> idle;
    private final Timers timers;
    private final WaitQueue<T> waiters;
    private final FactoryCalls<T> calls;
    private final CallTimes<T> times;
    private final Supply<T> supply;
    private final Backoff backoff = new Backoff();

    private final Stock<T> stock;
    private final Capacity<T> capacity;

    private int renewals;

    /** Whether one creation is due only to learn if they still fail. */
    private boolean trial;

    private long firstTicket;
    private long stallsAt;

    Growth(
            Setup<T> setup,
            Stock<T> stock,
            Timers timers,
            WaitQueue<T> waiters,
            FactoryCalls<T> calls,
            CallTimes<T> times,
            Capacity<T> capacity,
            Supply<T> supply) {
        this.stock = stock;
        this.capacity = capacity;
        this.common = setup.common();
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.idle = setup.idle();
        this.timers = timers;
        this.waiters = waiters;
        this.calls = calls;
        this.times = times;
        this.supply = supply;
    }

    boolean isFailing() {
        return backoff.isFailing();
    }

    void succeeded() {
        stock.admitted++;
        backoff.succeeded();
        common.failureOfAnyKey = null;
    }

    void failed(FactoryCall<T> creation, Outcome.Failed failure) {
        backoff.failed(failure, creation.failuresBefore, time.now());
        if (rules.keyed) {
            common.failureOfAnyKey = failure.cause();
        }
    }

    void tryOnceMore() {
        trial = backoff.hasFailed() && calls.wanted(Step.CREATE) == 0;
    }

    void retrySoon() {
        backoff.retrySoon(time.now());
    }

    /** Asks for the replacement of an item that is about to expire. It is made only if there is room now. */
    void renew() {
        renewals++;
    }

    /** Items that are on their way, or asked for. */
    int expected() {
        return renewals + calls.countedOn(Step.CREATE);
    }

    /** Whether any item that exists or is being made may yet be lent. */
    boolean hasHope() {
        return !backoff.isFailing() || supply.usable() + calls.countedOn(Step.CREATE) > 0;
    }

    @Nullable
    Throwable latestFailure(long now) {
        Outcome.Failed latest = backoff.latest(now);
        return latest == null ? null : latest.cause();
    }

    /** The failure to blame for a timeout: none that is old, or that an attempt which now hangs has followed. */
    @Nullable
    Throwable failureToBlame(long now) {
        for (FactoryCall<T> call = calls.newest(); call != null; call = call.older) {
            if (call.purpose == Step.CREATE && call.status == Status.SLOW && call.began >= backoff.failedAt()) {
                return null;
            }
        }
        return backoff.isFailing() ? latestFailure(now) : null;
    }

    /**
     * How many waiters can be served without any holder releasing.
     *
     * @param hopeful whether to count on creations in a pool that has yet to finish one
     */
    int servableWithoutRelease(boolean hopeful) {
        int overdue = calls.count(Status.OVERDUE);
        int tended = calls.countedOn(Step.CHECK) + calls.countedOn(Step.RESET);
        int creating = calls.countedOn(Step.CREATE);
        // Destroying an item, or giving up a creation that was cleared away, frees a place soon.
        int freeSoon = (int) Math.min(
                Integer.MAX_VALUE - tended, (long) capacity.prospects() + calls.size() - calls.onPoolItems() - overdue);
        boolean healthy = !backoff.isFailing() && calls.count(Step.CREATE, Status.SLOW) == 0;
        if (hopeful ? !backoff.isFailing() : healthy && stock.admitted > 0) {
            return tended + Math.max(0, freeSoon);
        }
        if (hopeful && supply.items() == calls.onPoolItems()) {
            return Integer.MAX_VALUE; // There is no holder to wait for.
        }
        // Whoever would find nothing else gets the next attempt, and so its failure instead of a refusal.
        int next = supply.items() == calls.onPoolItems() && (!capacity.isShort() || freeSoon > 0) ? 1 : 0;
        return tended + Math.max(next, Math.min(creating, rules.maxConcurrentCreates));
    }

    void grow() {
        boolean suspended = common.suspended;
        trial = trial && !suspended && supply.items() == 0;
        int belowMin = trial ? Math.max(1, capacity.min()) : -supply.spare();
        int room = capacity.room();
        if (backoff.isFailing()) {
            backoff.noteDemand(waiters.size() > 0 || belowMin > 0 || calls.wanted(Step.CREATE) > 0, time.now());
        }
        if (backoff.hasFailed()) {
            backoff.noteItems(supply.items() > 0, time.now());
        }
        if (renewals > 0 && (room <= 0 || suspended || backoff.isFailing() || capacity.isRefused())) {
            renewals = 0;
        }
        Decision decision = decide(belowMin, room);
        int places =
                decision instanceof Decision.Create create ? create.count() : decision == Decision.Other.PROBE ? 1 : 0;
        int wanted = decision instanceof Decision.Create create ? create.forCallers() : places;
        int granted = capacity.claim(supply.items(), wanted, places - wanted, wanted > 0 && isStalled());
        if (decision instanceof Decision.Create create) {
            renewals -= Math.max(0, granted - (places - create.renewals()));
        }
        for (int left = granted; left > 0; left--) {
            create(decision == Decision.Other.PROBE, time.now());
        }
        // A probe that others leave no place for makes room among its own.
        makeRoom(decision == Decision.Other.PROBE && granted == 0 ? decide(belowMin, 0) : decision);
    }

    /** Whether a key's first waiter has been first for so long that its own items are not to be counted on. */
    private boolean isStalled() {
        Waiter<T> first = waiters.first();
        if (!rules.keyed || first == null || supply.items() == 0) {
            return false;
        }
        long now = time.now();
        if (first.ticket != firstTicket) {
            firstTicket = first.ticket;
            stallsAt = now + STALL;
        }
        timers.watch(now < stallsAt ? stallsAt : Time.NEVER, now);
        return now >= stallsAt;
    }

    private Decision decide(int belowMin, int room) {
        int waiting = waiters.size();
        boolean anySlow = calls.size() > 0 && calls.count(Status.SLOW) > 0;
        // The common cases, without the cost of describing them.
        if (supply.isClosed() || (room <= 0 && !anySlow) || (waiting == 0 && belowMin <= 0 && renewals == 0)) {
            return Decision.Other.NOTHING;
        }
        Decision decision = Policy.decide(new Policy.Demand(
                waiting,
                waiting - calls.countedOn(Step.CHECK) - calls.count(Step.RESET, Status.ON_TIME),
                belowMin,
                renewals,
                room,
                backoff.isFailing(),
                new Policy.Creations(
                        calls.count(Step.CREATE, Status.ON_TIME),
                        calls.count(Step.CREATE, Status.SLOW),
                        calls.count(Step.CREATE, Status.ABANDONED),
                        rules.maxConcurrentCreates),
                anySlow ? slowness() : new Policy.Slowness(0, false, false, false)));
        boolean onlyTrial = trial && waiting == 0 && capacity.min() == 0;
        long retryAt = onlyTrial ? backoff.trialAt() : backoff.retryAt(waiting > 0);
        if (decision != Decision.Other.NOTHING && (onlyTrial || backoff.isFailing()) && time.now() < retryAt) {
            timers.ringForUpkeep(retryAt);
            return Decision.Other.NOTHING;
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
                stopping || calls.wanted(Step.DESTROY) > 0,
                // Until one has succeeded, the pool cannot tell that the others take longer than they should.
                newest != null && calls.count(Step.CREATE, Status.SLOW) > 1 && (newest.isProbe || stock.admitted > 0));
    }

    private @Nullable FactoryCall<T> newestSlowCreation() {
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
                supply.destroy(place, DestroyReason.NOT_READY);
            }
        }
    }

    private void create(boolean asProbe, long now) {
        trial = false;
        FactoryCall<T> creation = supply.newCreation();
        creation.isProbe = asProbe;
        creation.inOutage = asProbe || backoff.isFailing();
        creation.lastTicket = waiters.lastTicket();
        creation.failuresBefore = backoff.failures();
        // The clock starts again with create itself. This bounds the wait for a thread.
        times.expectFrom(creation, Step.CREATE, now);
        calls.start(creation);
    }
}
