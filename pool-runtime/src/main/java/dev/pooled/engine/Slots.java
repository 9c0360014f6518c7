package dev.pooled.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Every slot that the pool has made, and how many hold an item. Slots are reused. Guarded by the pool's lock. */
final class Slots<T> {
    private final PoolEngine<T> pool;
    private final List<Slot<T>> all = new ArrayList<>();
    private final ArrayDeque<Slot<T>> vacant = new ArrayDeque<>(0);
    private int retired;

    /** Leases granted to futures that have not got them, or never will. Not counted as leases. Needs no lock. */
    final AtomicLong undelivered = new AtomicLong();

    Slots(PoolEngine<T> pool) {
        this.pool = pool;
    }

    List<Slot<T>> all() {
        return all;
    }

    /** Items that are idle, leased or reserved. */
    int size() {
        return all.size() - vacant.size();
    }

    /** Those of them that may be lent again. */
    int usable() {
        return size() - retired;
    }

    /** Gives a ready item a slot, which the caller has reserved. */
    Slot<T> admit(T item, long expiresAt, long checkedAt) {
        Slot<T> slot = vacant.pollLast();
        if (slot == null) {
            slot = new Slot<>(pool.lender, all.size());
            all.add(slot);
            pool.idle.register(slot);
        }
        slot.item = item;
        slot.firstStamp = Slot.stamp(slot.word());
        slot.expiresAt = expiresAt;
        slot.checkedAt = checkedAt;
        slot.sampledWord = Slot.NONE;
        slot.reserveVacant();
        return slot;
    }

    /** Takes the item out of a slot that the caller has reserved. */
    T evict(Slot<T> slot) {
        T item = slot.item();
        slot.item = null;
        slot.takenBy = null;
        slot.foundNotReady = false;
        if (Slot.isRetired(slot.makeVacant())) {
            retired--;
        }
        vacant.addLast(slot);
        return item;
    }

    /** Reserves the slot if it is idle, and returns true. Otherwise sees to it that its item is never lent again. */
    boolean reserveOrRetire(Slot<T> slot) {
        for (long word = slot.word(); !Slot.isVacant(word) && !Slot.isRetired(word); word = slot.word()) {
            if (slot.tryReserve(word)) {
                return true;
            }
            if (!Slot.isIdle(word) && slot.tryRetire(word)) {
                retired++;
            }
        }
        return false;
    }
}
