package dev.pooled;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** An item that notices being shared, used after its end, or asked for anything a pool must not ask for. */
final class CountedItem {
    static final String SECRET = "s3cret-marker";
    static final String HOLDER = "a holder";

    /** Counts from 1, in the order in which creations returned. */
    final int id;

    volatile boolean ready;
    volatile boolean destroyed;

    private final AtomicReference<Object> user = new AtomicReference<>();
    private final Consumer<String> violations;

    CountedItem(int id, boolean ready, Consumer<String> violations) {
        this.id = id;
        this.ready = ready;
        this.violations = violations;
    }

    void enter(Object who) {
        Object other = user.getAndSet(who);
        if (other != null) {
            violations.accept("item " + id + " went to " + who + " while " + other + " had it");
        }
        if (destroyed) {
            violations.accept("item " + id + " went to " + who + " after it was destroyed");
        }
    }

    void exit() {
        user.set(null);
    }

    /** Stands for a holder's brief work. */
    int use() {
        enter(HOLDER);
        exit();
        return id;
    }

    @Override
    public boolean equals(Object other) {
        violations.accept("equals was called on item " + id);
        return true;
    }

    @Override
    public int hashCode() {
        violations.accept("hashCode was called on item " + id);
        return 0;
    }

    @Override
    public String toString() {
        violations.accept("toString was called on item " + id);
        return SECRET;
    }
}
