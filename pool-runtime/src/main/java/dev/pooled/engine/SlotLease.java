package dev.pooled.engine;

import dev.pooled.Lease;

/** A slot and the word with which it was leased. It is immutable, so the compiler can do away with it. */
public final class SlotLease<T> implements Lease<T> {
    private final Slot<T> slot;
    private final long word;
    // Read from the slot, a get() that raced with release could return the slot's next item.
    private final T item;

    SlotLease(Slot<T> slot, long word) {
        this(slot, word, slot.item());
    }

    /** Puts a lease together again from its parts. */
    public SlotLease(Slot<T> slot, long word, T item) {
        this.slot = slot;
        this.word = word;
        this.item = item;
    }

    public Slot<T> slot() {
        return slot;
    }

    public long word() {
        return word;
    }

    public T item() {
        return item;
    }

    public boolean isHeld() {
        return slot.isOn(word);
    }

    @Override
    public T get() {
        if (!isHeld()) {
            throw ended();
        }
        return item;
    }

    /** The error for use after release. */
    public IllegalStateException ended() {
        return slot.lender.leaseEnded();
    }

    /** Retires the item at release, unless its factory says that it is reusable after this failure. */
    public void workFailed(Throwable failure) {
        slot.lender.workFailed(slot, word, failure);
    }

    /** Retires the item at release, whatever its factory says. */
    public void retire() {
        slot.markFailed(word);
    }

    @Override
    public void release() {
        slot.lender.release(slot, word);
    }

    @Override
    public void invalidate() {
        slot.lender.invalidate(slot, word);
    }

    @Override
    public void close() {
        release();
    }
}
