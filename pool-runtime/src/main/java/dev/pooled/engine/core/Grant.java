package dev.pooled.engine.core;

/** A place given to a waiter: as a lease, or to a thread that runs the ready check itself. */
public final class Grant<T> {
    public final Place<T> place;

    /** Kept here, because the place may move on as soon as a future is cancelled. */
    public final T item;

    /** Written before the grant is published. */
    public long turn;

    Grant(Place<T> place) {
        this.place = place;
        this.item = place.item;
    }
}
