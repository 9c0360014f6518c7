package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Every place that the pool has made, and the items in them. Places are reused. */
@UnderLock
final class Places<T> {
    private final IdleSlots<Place<T>> idle;
    private final Damage damage;
    private final Time time;
    private final List<Place<T>> all = new ArrayList<>();
    private final List<Place<T>> vacant = new ArrayList<>();

    /** Every item from {@code create} until {@code destroy} has returned. */
    private final IdentityHashMap<T, Place<T>> byItem = new IdentityHashMap<>(4);

    private long created;
    private long destroyed;

    /** Times that a caller took a place and did not get as far as a lease. */
    private long turnsWithoutLease;

    /** Items that a caller has, and that will be destroyed when they come back. */
    private int retired;

    private int generation;

    Places(Setup<T> setup) {
        this.idle = setup.idle();
        this.damage = setup.damage();
        this.time = setup.environment().time();
    }

    /** Returns the place's word, and notes when a caller's turn, or the idle time after it, was first seen. */
    long sample(Place<T> place) {
        long word = place.word;
        // A reservation is not recorded, so a keep-alive check does not reset idle time.
        if ((Slot.isIdle(word) || Slot.isWithCaller(word)) && !Slot.isSameTurn(word, place.sampledWord)) {
            // Read after the word: the turn may have begun a moment ago, and an age must never be too high.
            place.sampledSince = time.now();
            place.sampledWord = word;
            place.reported = false;
        }
        return word;
    }

    void beginGeneration() {
        generation++;
    }

    /** Returns a test of whether every item that has been retired so far is destroyed. */
    BooleanSupplier retiredAreGone() {
        int current = generation;
        List<Place<T>> left = new ArrayList<>(all);
        return () -> {
            for (int last = left.size() - 1; last >= 0; left.remove(last--)) {
                Place<T> place = left.get(last);
                if (!Slot.isVacant(place.word) && place.generation - current < 0) {
                    return false;
                }
            }
            return true;
        };
    }

    List<Place<T>> all() {
        return all;
    }

    /** The places that count against max. */
    int taken() {
        return all.size() - vacant.size();
    }

    int retired() {
        return retired;
    }

    long created() {
        return created;
    }

    long destroyed() {
        return destroyed;
    }

    long turnsWithoutLease() {
        return turnsWithoutLease;
    }

    /** Reserves a place for an item that is yet to be made. */
    Place<T> reserveVacant() {
        Place<T> place;
        if (vacant.isEmpty()) {
            place = new Place<>(all.size(), damage);
            idle.register(place);
            all.add(place);
        } else {
            place = vacant.remove(vacant.size() - 1);
        }
        place.generation = generation;
        place.reserveVacant();
        return place;
    }

    /** Puts a new item in its place. Returns false if it has another place already. */
    boolean fill(Place<T> place, T item, long expiresAt) {
        if (byItem.getOrDefault(item, place) != place) {
            return false;
        }
        if (place.item == null) {
            place.unusedStamp = Slot.stamp(place.word);
            byItem.put(item, place);
            place.item = item;
            place.expiresAt = expiresAt;
            place.sampledWord = Slot.NONE;
            place.nearsEnd = false;
            created++;
        }
        return true;
    }

    /** Forgets an item that has been destroyed. */
    @SuppressWarnings("NullAway")
    void empty(Place<T> place) {
        if (place.item != null) {
            byItem.remove(place.item);
            place.item = null;
            place.takenBy = null;
            place.tracker = null;
            place.foundNotReady = false;
            place.checkBegun = null;
            destroyed++;
        }
    }

    /** Frees a reserved place that has no item. */
    void vacate(Place<T> place) {
        place.makeVacant();
        vacant.add(place);
    }

    /** Reserves a place on which this turn of a caller is still on. */
    boolean takeBack(Place<T> place, long turn) {
        boolean wasChecking = Slot.isChecking(turn);
        if (!place.tryTakeBack(turn)) {
            return false;
        }
        if (wasChecking) {
            turnsWithoutLease++;
            place.unusedStamp++;
        }
        return true;
    }

    /** Reserves the place if it is idle, and returns true. Otherwise sees to it that its item is never lent again. */
    boolean reserveOrRetire(Place<T> place) {
        for (long word = place.word;
                !Slot.isVacant(word) && !Slot.isReserved(word) && !Slot.isRetired(word);
                word = place.word) {
            if (place.tryTake(word, Slot.TO_RESERVE)) {
                return true;
            }
            if (!Slot.isIdle(word) && place.tryRetire(word)) {
                retired++;
            }
        }
        return false;
    }

    /** Called when a place's item has been given to a call that it will not come back from. */
    void leaving(Place<T> place) {
        retired -= place.clearRetired() ? 1 : 0;
    }

    /** Afterwards, a reserved place without a call is one that somebody dropped. */
    void repair() {
        vacant.clear();
        retired = 0;
        for (Place<T> place : all) {
            idle.repair(place);
            if (place.dropped != Slot.NONE) {
                takeBack(place, place.dropped);
            }
            long word = place.word;
            if (Slot.isVacant(word)) {
                vacant.add(place);
            }
            retired += Slot.isRetired(word) && place.call == null ? 1 : 0;
        }
    }
}
