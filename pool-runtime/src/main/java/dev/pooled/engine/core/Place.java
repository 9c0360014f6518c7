package dev.pooled.engine.core;

import dev.pooled.engine.exec.Tie;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.ItemSlot;
import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One place under {@code max}, from before its item is created until that is destroyed. Unless noted, a field belongs to
 * the slot's owner and is published through the word.
 */
public final class Place<T> extends ItemSlot<T> {
    private static final VarHandle DELIVERED = Handles.of(MethodHandles.lookup(), "delivered", long.class);

    /** When the item last passed a check. Kept only where an option needs it. */
    public long checkedAt;

    /** Set when an inline check said no, so that the worker goes straight to {@code prepare}. */
    public boolean foundNotReady;

    /** The stage of an inline check that had not ended, for a worker to wait for. */
    public @Nullable CompletionStage<?> checkBegun;

    /** When the item became idle, if it has an age limit; or when its lease began, if that is known. */
    public long since;

    /** The low bits of the stamp of the latest lease whose beginning is known. */
    private int begun;

    /** The stack that took the lease, if leaks are tracked. */
    public volatile @Nullable Throwable takenBy;

    // The threads that made the item, and that last checked and prepared it. They must not end before it does.
    public @Nullable Tie maker;
    public @Nullable Tie checker;
    public @Nullable Tie preparer;

    /** Watches the latest lease that came from a future. */
    @Nullable
    LeaseTracker tracker;

    /** The turns that were granted to futures and have reached them. Only then do they count as leases. */
    volatile long delivered;

    /** The stamp at which the item would have had no use. */
    long unusedStamp;

    long bornAt;

    // The rest is guarded by the pool's lock.

    /** What the factory is doing here. Whenever the lock is free, a reserved place has a call, or awaits repair. */
    @Nullable
    FactoryCall<T> call;

    /** How often the pool had been cleared when the item's creation began. */
    int generation;

    /** Whether the pool has decided whether to replace the item before it expires. A releaser may read it too. */
    boolean nearsEnd;

    long sampledWord;
    long sampledSince;

    /** Whether the sampled turn has been reported, as a leak or as overdue. */
    boolean reported;

    Place(int index, Damage damage) {
        super(index, damage);
    }

    /** Returns the word, and notes when a caller's turn, or the idle time after it, was first seen. Needs the pool's lock. */
    long sample(Time time) {
        long seen = word;
        // A reservation is not recorded, so a keep-alive check does not reset idle time.
        if ((isUnused(seen) || isWithCaller(seen)) && !isSameTurn(seen, sampledWord)) {
            // Read after the word: the turn may have begun a moment ago, and an age must never be too high.
            sampledSince = time.now();
            sampledWord = seen;
            reported = false;
        }
        return seen;
    }

    public void countDelivery() {
        long unused = (long) DELIVERED.getAndAdd(this, 1L);
    }

    /** Lets the item's threads end. */
    void untie() {
        @Nullable Tie[] ties = {maker, checker, preparer};
        // Forgotten first: after an error, a thread that stays is better than one that ends under another item.
        maker = checker = preparer = null;
        for (Tie tie : ties) {
            Tie.undo(tie);
        }
    }

    /** The last step of taking a lease. Afterwards its holder reads nothing here without naming the turn. */
    public T receive(int holder, long lease) {
        T received = item;
        // There is always an item. Testing it keeps the read before the write, where a fence would slow each lease by a
        // third.
        setHolder(holder, lease, received != null);
        return received;
    }

    /** Notes when a lease began. If it is timed, its release tells the listeners how long it lasted. */
    public void begin(long lease, long now, boolean timed) {
        since = now;
        VarHandle.storeStoreFence();
        begun = (int) stamp(lease);
        if (timed) {
            markTimed(lease);
        }
    }

    /** How long the lease that was sampled last is known to have been out. */
    long leaseAge(long now) {
        boolean known = begun == (int) stamp(sampledWord);
        VarHandle.loadLoadFence();
        return Math.max(0, now - (known ? since : sampledSince));
    }

    @Override
    public boolean isAbandoned() {
        LeaseTracker latest = tracker;
        return (dropped != NONE && isOn(dropped))
                || (latest != null && isOn(latest.turn) && latest.refersTo(null) && !latest.used);
    }
}
