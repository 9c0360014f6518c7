package dev.pooled.engine.core;

import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a pool knows of threads that hold one item and ask for another. Any thread may use it.
 *
 * <p>If such threads have every item, none can go on. So once the pool has seen one, it keeps a <i>reserve</i> that only
 * holders may use: one item for each further level. The reserve is idle while ordinary callers wait, and the pool cannot
 * tell holders who will nest from holders who wait for those callers. So it gives the reserve up when they stall, after a
 * patience that grows with the evidence.
 */
public final class Nesting {
    /** A thread with more items than this is collecting them, or handing them on, and no reserve would do for it. */
    public static final int DEEPEST = 3;

    /** In a larger pool, a thread is known to hold only the item that it leased last. */
    static final int MOST_SEARCHED = 1_024;

    /** After one thread has nested, as a migration does at start-up. */
    private static final long LEAST_PATIENCE = 250 * Time.MILLISECOND;

    /** After several have. A holder that keeps nesting for this long is a job, which needs no reserve by itself. */
    static final long PATIENCE = 8 * LEAST_PATIENCE;

    /** After a deadlock. Callers still get the reserve when they are half way to their timeout. */
    static final long MOST_PATIENCE = 60 * LEAST_PATIENCE;

    /** Without further nesting, the reserve is kept for this many times the patience: from a minute to an hour. */
    private static final int MEMORY = 240;

    private static final int CELLS = 64;
    private static final int NOBODY = 0;

    private final Time time;
    private final Scheduler scheduler;

    // Made on first need, since most pools see neither nesting nor producers.
    private Scheduler.@Nullable Alarm forgetting;
    private Scheduler.@Nullable Alarm forgettingProducers;

    /** Ids of threads whose leases have turned up with others. Any value is harmless, so races are too. */
    private final int[] producers = new int[CELLS];

    private boolean closed;
    private volatile int reserve;
    private volatile long patience = LEAST_PATIENCE;
    private volatile int latestThread;

    /** Whether there has been nesting since the timer last looked. */
    private boolean seen;

    /** When a caller that stands for progress was last served, while there is a reserve. */
    volatile long progressAt;

    /** The same for a caller who holds an item. */
    volatile long nestedAt = -Deadlocks.CERTAIN;

    /** About how many callers have had to wait and been served, since a lease last nested. */
    int heldBack;

    /** Has every partition, and the total, take a new reserve into account soon. */
    private final Runnable changed;

    Nesting(Time time, Scheduler scheduler, Runnable changed) {
        this.changed = changed;
        this.time = time;
        this.scheduler = scheduler;
    }

    /** How many items a thread that holds this many must leave to those that hold more. */
    public int reserveAbove(int held) {
        return Math.max(0, reserve - held);
    }

    /** Until when requests count as nesting just now, so that a caller who took the reserve would likely deadlock them all. */
    long rushEnds() {
        return patience > LEAST_PATIENCE ? nestedAt + Deadlocks.CERTAIN : Long.MIN_VALUE;
    }

    /** Whether only one thread has nested, and a load has come since that does not. In a rush, the first few would have. */
    boolean isUnfounded(KnownItems<?> items) {
        return reserve > 0 && patience == LEAST_PATIENCE && heldBack > 2L * items.size();
    }

    long patience() {
        return patience;
    }

    public boolean isProducer(int thread) {
        return producers[thread & (CELLS - 1)] == thread;
    }

    /** Notes that a thread has handed a lease to another, so that it does not hold what it has taken. */
    public void handedOn(int thread) {
        if (!isProducer(thread)) {
            producers[thread & (CELLS - 1)] = thread;
            forgetProducersSoon();
            if (thread == latestThread && patience < MOST_PATIENCE) {
                latestThread = NOBODY;
                giveUpReserve();
            }
        }
    }

    /** A thread that is still a producer shows it again with its next lease. One that shared a lease once may nest. */
    private synchronized void forgetProducersSoon() {
        if (!closed) {
            forgettingProducers = forgettingProducers == null
                    ? scheduler.weakAlarm(() -> Arrays.fill(producers, NOBODY))
                    : forgettingProducers;
            forgettingProducers.ringBy(time.now() + PATIENCE);
        }
    }

    /** Notes that a thread which holds this many items has asked for one more. */
    public void note(int thread, int held) {
        if (heldBack != 0) {
            heldBack = 0;
        }
        if (held > DEEPEST) {
            handedOn(thread);
        } else if (!seen || held > reserve || (patience == LEAST_PATIENCE && thread != latestThread)) {
            learn(thread, held);
        }
    }

    private void learn(int thread, int held) {
        boolean grows;
        synchronized (this) {
            patience = latestThread != NOBODY && thread != latestThread ? Math.max(patience, PATIENCE) : patience;
            latestThread = thread;
            seen = true;
            grows = held > reserve;
            if (reserve == 0) {
                progressAt = time.now();
                lookAgainLater();
            }
            reserve = Math.max(reserve, held);
        }
        if (grows) {
            changed.run();
        }
    }

    /** The timer must not stay for a closed pool's sake. */
    synchronized void close() {
        closed = true;
        if (forgetting != null) {
            forgetting.cancel();
        }
        if (forgettingProducers != null) {
            forgettingProducers.cancel();
        }
    }

    private synchronized void lookAgainLater() {
        if (closed) {
            return;
        }
        forgetting = forgetting == null ? scheduler.weakAlarm(this::forgetUnlessSeen) : forgetting;
        forgetting.ringBy(time.now() + MEMORY * patience / 2);
    }

    private synchronized void forgetUnlessSeen() {

        if (seen) {
            seen = false;
            lookAgainLater();
        } else {
            patience = LEAST_PATIENCE;
            latestThread = NOBODY;
            giveUpReserve();
        }
    }

    /** Until another lease is seen to nest. */
    void giveUpReserve() {
        if (reserve > 0) {
            reserve = 0;
            changed.run();
        }
    }

    /** What a thread that must queue holds already, as {@link Waiter} has it. */
    public record Holdings(int holds, int depth, boolean isJob) {
        public static final Holdings NONE = new Holdings(0, 0, false);
    }

    Holdings search(@Nullable Slot[] slots, int thread, long now) {
        int held = 0;
        boolean isNews = false;
        boolean isOld = false;
        for (int i = 0; i < slots.length && held <= DEEPEST; i++) {
            if (slots[i] instanceof Place<?> place && place.isHeldBy(thread)) {
                long word = place.word;
                held++;
                isNews |= place.markNested();
                isOld |= Slot.isSameTurn(word, place.sampledWord) && now - place.sampledSince >= PATIENCE;
            }
        }
        boolean isProducer = isProducer(thread);
        if (held > 0 && !isProducer && (isNews || !isOld)) {
            note(thread, held);
        }
        if (held == 0 || held > DEEPEST) {
            return Holdings.NONE;
        }
        boolean isJob = isProducer || (isOld && !isNews);
        // Without a reserve, jobs stand in line like anybody, or two of them could keep an item to themselves.
        return new Holdings(held, isProducer || (isJob && reserve == 0) ? 0 : held, isJob);
    }

    synchronized void deadlocked() {
        Arrays.fill(producers, NOBODY);
        patience = MOST_PATIENCE;
    }
}
