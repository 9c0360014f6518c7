package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.exec.Time;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The factory calls that are queued or running. It counts them, and tells when one is slow, stuck or overdue. */
@UnderLock
@SuppressWarnings("EnumOrdinal") // A private tally that every settle reads.
final class Calls<T> {
    private static final int STATUSES = Status.values().length;

    private final Rules rules;
    private final Fitness fitness;
    private final Stock stock;
    final Health health;
    private final Outbox outbox;
    private final int[] counts = new int[Step.values().length * STATUSES];
    private @Nullable FactoryCall<T> newest;
    private int size;
    private long started;

    /** The calls whose item is neither new, nor on its way out. */
    private int onPoolItems;

    /** No call turns slow or overdue before this. */
    private long nextChange = Time.NEVER;

    private long lastStepBegan;

    // The number of the latest call that was quick by any standard.
    private long quickCheck;
    private long quickCreation;

    /** How many calls had been started when one last succeeded. */
    private long startedAtSuccess;

    private long latestCheck;

    Calls(Rules rules, Fitness fitness, Stock stock) {
        this.rules = rules;
        this.fitness = fitness;
        this.stock = stock;
        this.health = new Health(stock.checkTook, stock.creationTook);

        this.outbox = stock.outbox;
    }

    // Counting

    /** Each call leads to the next older one. */
    @Nullable
    FactoryCall<T> newest() {
        return newest;
    }

    int size() {
        return size;
    }

    int onPoolItems() {
        return onPoolItems;
    }

    int count(Step purpose, Status status) {
        return counts[purpose.ordinal() * STATUSES + status.ordinal()];
    }

    int count(Step purpose) {
        int sum = 0;
        for (int status = 0; status < STATUSES; status++) {
            sum += counts[purpose.ordinal() * STATUSES + status];
        }
        return sum;
    }

    int count(Status status) {
        int sum = 0;
        for (int cell = status.ordinal(); cell < counts.length; cell += STATUSES) {
            sum += counts[cell];
        }
        return sum;
    }

    int countedOn(Step purpose) {
        return count(purpose, Status.ON_TIME) + count(purpose, Status.SLOW);
    }

    int wanted(Step purpose) {
        return countedOn(purpose) + count(purpose, Status.STUCK);
    }

    /**
     * The calls that may never end: all creations, and whatever is late.
     *
     * @param wary whether those count too that have begun since the backend last answered, as at the start of an outage
     */
    int unanswered(boolean wary) {
        int prompt = count(Status.ON_TIME)
                + count(Status.ABANDONED)
                - count(Step.CREATE, Status.ON_TIME)
                - count(Step.CREATE, Status.ABANDONED);
        return size
                - prompt
                + (wary ? (int) Math.min(count(Step.CHECK, Status.ON_TIME), started - startedAtSuccess) : 0);
    }

    /** Whether a check is out that began after the backend last answered. */
    boolean isSilent() {
        return latestCheck > startedAtSuccess && count(Step.CHECK) > 0;
    }

    /** The call whose present step began first. */
    @Nullable
    FactoryCall<T> longestRunning() {
        FactoryCall<T> longest = null;
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.running != null && (longest == null || call.runningSince <= longest.runningSince)) {
                longest = call;
            }
        }
        return longest;
    }

    // Starting and ending

    /** Gives a reserved place to the call. */
    void start(FactoryCall<T> call) {
        call.number = ++started;
        latestCheck = call.purpose == Step.CHECK ? started : latestCheck;
        call.place.call = call;
        list(call);
    }

    /** Called anew for each call by a repair, after {@link #forgetAll}. */
    void list(FactoryCall<T> call) {
        call.newer = null;
        call.older = newest;
        if (newest != null) {
            newest.newer = call;
        }
        newest = call;
        size++;
        tally(call, 1);
        outbox.post(call);
    }

    void forgetAll() {
        Arrays.fill(counts, 0);
        newest = null;
        size = 0;
        onPoolItems = 0;
        nextChange = 0;
    }

    /** Leaves the call's place reserved, for the caller to find a use for. */
    void end(FactoryCall<T> call) {
        call.place.call = null;
        if (call.newer == null) {
            newest = call.older;
        } else {
            call.newer.older = call.older;
        }
        if (call.older != null) {
            call.older.newer = call.newer;
        }
        call.newer = null;
        call.older = null;
        size--;
        tally(call, -1);
    }

    private void setStatus(FactoryCall<T> call, Status status) {
        tally(call, -1);
        call.status = status;
        tally(call, 1);
    }

    private void tally(FactoryCall<T> call, int change) {
        counts[call.purpose.ordinal() * STATUSES + call.status.ordinal()] += change;
        onPoolItems += (call.purpose == Step.CHECK || call.purpose == Step.RESET) && call.isWanted() ? change : 0;
    }

    /** Gives up on the items that are being made ready, and in a closed pool stops that work. */
    void abandonAll() {
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.purpose != Step.DESTROY && call.status != Status.OVERDUE) {
                if (call.isWanted()) {
                    call.reason = stock.closed ? DestroyReason.CLOSED : DestroyReason.CLEARED;
                    setStatus(call, call.status == Status.ON_TIME ? Status.ABANDONED : Status.ABANDONED_AND_SLOW);
                }
                if (stock.closed) {
                    stop(call);
                }
            }
        }
    }

    void stop(FactoryCall<T> call) {
        if (call.running != null) {
            outbox.post(Deferred.of(call.job::stop));
        }
    }

    // Timing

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
        outbox.watch(nextChange, now);
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. */
    boolean endStep(FactoryCall<T> call) {
        call.running = null;
        call.overdueAt = Time.NEVER;
        return call.isWanted() && !call.stoppedEarly;
    }

    boolean beginPreparing(FactoryCall<T> call) {
        if (call.purpose == Step.CHECK) {
            fitness.endTrust();
        }
        call.preparing = true;
        return call.isWanted();
    }

    private long slowAt(FactoryCall<T> call) {
        if (call.status != Status.ON_TIME && call.status != Status.ABANDONED) {
            return Time.NEVER;
        }
        if (call.purpose == Step.DESTROY) {
            // Whoever counts on its place must then look elsewhere.
            return Time.after(call.began, Health.SLOW);
        }
        if (call.purpose != Step.CREATE || call.resetsNewItem) {
            return Time.after(call.began, health.slowCheck(rules.timeout(Step.CHECK)) / (call.isProbe ? 2 : 1));
        }
        boolean isFirstTry = !call.isProbe && call.running == Step.CREATE;
        return Time.after(call.began, health.slowCreation(isFirstTry ? rules.leaseTimeout : Time.NEVER));
    }

    /** Learns from a creation or a check that has succeeded. */
    void succeeded(FactoryCall<T> call, long now) {
        startedAtSuccess = started;
        // One that was stuck says nothing about the backend.
        if (call.status != Status.STUCK) {
            health.took(call.purpose, Math.max(0, now - call.began), rules.timeout(call.purpose));
        }
        if (call.status != Status.ON_TIME) {
            return;
        }
        boolean isCreation = call.purpose == Step.CREATE;
        quickCreation = isCreation ? Math.max(quickCreation, call.number) : quickCreation;
        if (now - call.runningSince < Health.SLOW || (isCreation && call.preparing)) {
            quickCheck = Math.max(quickCheck, call.number);
        }
        fitness.suspendInlineChecks(false);
        if (anySlow()) {
            findStuck();
        }
    }

    boolean anySlow() {
        return size > 0 && count(Step.CHECK, Status.SLOW) + count(Step.CREATE, Status.SLOW) > 0;
    }

    private void findStuck() {
        int stuckChecks = 0;
        long firstBegan = Time.NEVER;
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.status == Status.SLOW
                    && call.number < (call.purpose == Step.CREATE ? quickCreation : quickCheck)) {
                setStatus(call, Status.STUCK);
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
        if (now >= nextChange || size == 0) {
            nextChange = Time.NEVER;
            for (FactoryCall<T> call = newest; call != null; call = call.older) {
                age(call, now, overran);
                nextChange = Math.min(nextChange, Math.min(slowAt(call), call.overdueAt));
            }
            findStuck();
        }
        outbox.watch(nextChange, now);
    }

    private void age(FactoryCall<T> call, long now, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        if (call.running == null && call.overdueAt != Time.NEVER && lastStepBegan > call.runningSince) {
            // It is only waiting for a thread.
            expectFrom(call, call.purpose, lastStepBegan);
        }
        if (now >= call.overdueAt) {
            Step step = call.running == null ? call.purpose : call.running;
            String how = call.running == null ? "got no thread to run on" : "did not return";
            if (call.running != null) {
                outbox.post(Deferred.of(step == Step.CREATE ? call.job::stop : call.job::abort));
            }
            if (call.isWanted()) {
                overran.accept(call, new Outcome.Failed(step.timeout(how, rules), step, false));
            }
            setStatus(call, Status.OVERDUE);
            call.overdueAt = Time.NEVER;
        } else if (now >= slowAt(call)) {
            setStatus(call, call.isWanted() ? Status.SLOW : Status.ABANDONED_AND_SLOW);
            if (call.purpose == Step.CHECK) {
                fitness.endTrust();
            }
            if (!stock.closed) {
                // Healthy items and keys need the same workers, which a dead host must not fill.
                outbox.post(Deferred.of(call.job::stepAside));
            }
        }
    }
}
