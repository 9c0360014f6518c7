package dev.pooled.engine.core;

import dev.pooled.PoolOptions;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Slot;
import dev.pooled.engine.slot.UseOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all partitions of a pool have in common. Any thread may use it. */
public final class PoolContext<T> implements Runnable {
    public final Rules rules;
    public final Time time;
    public final Scheduler scheduler;

    /** Runs what must be told to listeners or the log, but was found under a lock. */
    public final Workers.TaskQueue notices;

    /** Null for a pool that has neither keys nor a shared limit. */
    public final @Nullable Total total;

    /** Null for a pool without keys. */
    public final @Nullable UseOrder useOrder;

    /** Has every partition tick. Keys tend their items at the same instants by it, and so need no alarm each. */
    final Scheduler.Alarm sweeps;

    public final Nesting nesting;
    public final Deadlocks deadlocks = new Deadlocks();

    public final KnownItems<T> items = new KnownItems<>();
    public final LeaseTracker.Register tracking = new LeaseTracker.Register();

    /** The leases of all keys, as far as each has been counted. */
    public final AtomicLong leases = new AtomicLong();

    /** The same for their waiters. */
    final AtomicInteger waiters = new AtomicInteger();

    // Over all keys.
    public final AtomicInteger peakLeased = new AtomicInteger();
    public final AtomicInteger peakQueued = new AtomicInteger();

    /** A partition reads its bounds from these when it is made, and when it is told of new ones. */
    public volatile PoolOptions options;

    /** Set before the partitions are told, so that one that is being made just then closes itself. */
    public volatile boolean closing;

    /** While set, the partitions keep no item that no caller waits for. */
    public volatile boolean suspended;

    /** Whether the last item is replaced before its lifetime ends it. */
    public volatile boolean keepsLastItem;

    /** Why the latest creation of any key failed, until one succeeds. It outlasts the key, which is soon forgotten. */
    public volatile @Nullable Throwable failureOfAnyKey;

    private volatile @Nullable Holders latestHolders;

    public PoolContext(
            Rules rules,
            Environment environment,
            Workers.TaskQueue notices,
            @Nullable Total total,
            PoolOptions options,
            Scheduler.Alarm sweeps) {
        this.sweeps = sweeps;
        this.rules = rules;
        this.time = environment.time();
        this.scheduler = environment.scheduler();
        this.notices = notices;
        this.total = total;
        this.useOrder = rules.keyed ? new UseOrder() : null;
        this.options = options;
        this.nesting = new Nesting(time, scheduler, this);
    }

    /** Returns the holders of these slots. Those who time out one after another share the work of naming them. */
    Holders holders(List<? extends Slot> slots) {
        int[] threads = new int[slots.size()];
        int found = 0;
        for (Slot slot : slots) {
            if (Slot.isWithCaller(slot.word)) {
                threads[found++] = slot.holder();
            }
        }
        Holders latest = Holders.of(Arrays.copyOf(threads, found), latestHolders);
        latestHolders = latest;
        return latest;
    }

    public void notePeaks(int leased, int queued) {
        raise(peakLeased, leased);
        raise(peakQueued, queued);
    }

    private static void raise(AtomicInteger peak, int value) {
        int known = peak.get();
        while (known < value && !peak.compareAndSet(known, value)) {
            known = peak.get();
        }
    }

    /** Called when the reserve for nested leases has changed. It takes no lock of the pool's. */
    @Override
    public void run() {
        if (total != null) {
            total.keepInReserve(nesting.reserveAbove(0));
        }
        sweeps.ringBy(time.now());
    }

    /** Called once every partition has heard of a close. One that an error kept from hearing still needs its sweeps. */
    public void cancelAlarms() {
        sweeps.cancel();
        nesting.close();
    }
}
