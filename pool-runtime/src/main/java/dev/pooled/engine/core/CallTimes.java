package dev.pooled.engine.core;

import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.exec.Time;
import java.util.function.BiConsumer;

/** Times the factory calls: it tells when one is slow, stuck or overdue, and learns how long they usually take. */
@UnderLock
final class CallTimes<T> {
    private static final long SLOW_CHECK = Time.SECOND;

    /** Longer than a slow login, and short enough for the pool to recover within two seconds of its backend. */
    private static final long SLOW_CREATION = 1_500 * Time.MILLISECOND;

    private static final long SHORTEST_PATIENCE = 100 * Time.MILLISECOND;

    private final Rules rules;
    private final Fitness fitness;
    private final Stock<T> stock;
    private final Timers timers;
    private final Outbox outbox;
    private final FactoryCalls<T> calls;

    /** No call turns slow or overdue before this. */
    private long nextChange = Time.NEVER;

    private long lastStepBegan;

    // The number of the latest call that was quick by any standard.
    private long quickCheck;
    private long quickCreation;

    CallTimes(Setup<T> setup, Stock<T> stock, Timers timers, Outbox outbox, FactoryCalls<T> calls) {
        this.stock = stock;
        this.rules = setup.rules();
        this.fitness = setup.fitness();
        this.timers = timers;
        this.outbox = outbox;
        this.calls = calls;
    }

    long slowCheck() {
        return Math.max(SLOW_CHECK, stock.checkTook + stock.checkTook / 2);
    }

    private long slowAt(FactoryCall<T> call) {
        if (call.status != Status.ON_TIME && call.status != Status.ABANDONED) {
            return Time.NEVER;
        }
        if (call.purpose == Step.DESTROY) {
            // Whoever counts on its place must then look elsewhere.
            return rules.sharesPlaces ? Time.after(call.began, SLOW_CHECK) : Time.NEVER;
        }
        if (call.purpose != Step.CREATE) {
            return Time.after(call.began, slowCheck() / (call.isProbe ? 2 : 1));
        }
        // A caller with a short timeout should still have time for a second attempt.
        long patience = call.isProbe || call.running != Step.CREATE
                ? SLOW_CREATION
                : Math.max(SHORTEST_PATIENCE, Math.min(rules.leaseTimeout / 2, SLOW_CREATION));
        return Time.after(call.began, Math.max(patience, stock.creationTook + stock.creationTook / 2));
    }

    /** Starts the clock on a step that is about to run. Returns false if it must not run. */
    boolean beginStep(FactoryCall<T> call, Step step, long now) {
        if (!call.isWanted() && call.place.checkBegun == null) {
            return false;
        }
        call.running = step;
        call.began = Math.min(call.began, now);
        lastStepBegan = now;
        expectFrom(call, step, now);
        return true;
    }

    void expectFrom(FactoryCall<T> call, Step step, long now) {
        call.runningSince = now;
        call.overdueAt = Time.after(now, rules.timeout(step));
        nextChange = Math.min(nextChange, Math.min(slowAt(call), call.overdueAt));
        timers.watch(nextChange, now);
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. */
    boolean endStep(FactoryCall<T> call) {
        call.running = null;
        call.overdueAt = Time.NEVER;
        return call.isWanted() && !call.stoppedEarly;
    }

    /** Learns from a creation or a check that has succeeded. */
    void succeeded(FactoryCall<T> call, long now) {
        long took = Math.max(0, now - call.began);
        boolean isCreation = call.purpose == Step.CREATE;
        // One that was stuck says nothing about the backend.
        if (call.status != Status.STUCK) {
            stock.creationTook = isCreation ? took : stock.creationTook;
            stock.checkTook = isCreation ? stock.checkTook : took;
        }
        if (call.status != Status.ON_TIME) {
            return;
        }
        quickCreation = isCreation ? Math.max(quickCreation, call.number) : quickCreation;
        if (now - call.runningSince < SLOW_CHECK || (isCreation && call.preparing)) {
            quickCheck = Math.max(quickCheck, call.number);
        }
        fitness.suspendInlineChecks(false);
        if (calls.count(Step.CHECK, Status.SLOW) + calls.count(Step.CREATE, Status.SLOW) > 0) {
            findStuck();
        }
    }

    private void findStuck() {
        int stuckChecks = 0;
        long firstBegan = Time.NEVER;
        for (FactoryCall<T> call = calls.newest(); call != null; call = call.older) {
            if (call.status == Status.SLOW
                    && call.number < (call.purpose == Step.CREATE ? quickCreation : quickCheck)) {
                calls.setStatus(call, Status.STUCK);
            }
            if (call.status == Status.STUCK && call.purpose == Step.CHECK) {
                stuckChecks++;
                firstBegan = Math.min(firstBegan, call.began);
            }
        }
        // One silent item is bad luck. Two at once, while the backend answers others, are a failover.
        if (stuckChecks > 1) {
            fitness.giveUpOnUncheckedSince(firstBegan);
        }
    }

    /** Deals with calls that have become slow or overdue. Those that were still wanted go to {@code overran}. */
    void expire(long now, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        if (now >= nextChange || calls.size() == 0) {
            nextChange = Time.NEVER;
            for (FactoryCall<T> call = calls.newest(); call != null; call = call.older) {
                age(call, now, overran);
                nextChange = Math.min(nextChange, Math.min(slowAt(call), call.overdueAt));
            }
            findStuck();
        }
        timers.watch(nextChange, now);
    }

    private void age(FactoryCall<T> call, long now, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        if (call.running == null && call.overdueAt != Time.NEVER && lastStepBegan > call.runningSince) {
            // It is only waiting its turn for a thread.
            expectFrom(call, call.purpose, lastStepBegan);
        }
        if (now >= call.overdueAt) {
            overrun(call, overran);
        } else if (now >= slowAt(call)) {
            calls.setStatus(call, call.isWanted() ? Status.SLOW : Status.ABANDONED_AND_SLOW);
            if (call.purpose == Step.CHECK) {
                fitness.endTrust();
            }
            if (rules.keyed && !stock.closed) {
                // All keys share their workers, which a dead host must not fill.
                outbox.post(Deferred.of(call.job::stepAside));
            }
        }
    }

    private void overrun(FactoryCall<T> call, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        Step step = call.running == null ? call.purpose : call.running;
        String how = call.running == null ? "got no thread to run on" : "did not return";
        if (call.running != null) {
            outbox.post(Deferred.of(step == Step.CREATE ? call.job::stop : call.job::abort));
        }
        if (call.isWanted()) {
            overran.accept(call, new Outcome.Failed(step.timeout(how, rules), step, false));
        }
        calls.setStatus(call, Status.OVERDUE);
        call.overdueAt = Time.NEVER;
    }

    void repair() {
        nextChange = 0;
    }
}
