package dev.pooled.support;

import dev.pooled.Lease;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolOptions;
import dev.pooled.engine.Controls;
import dev.pooled.engine.SlotLease;
import dev.pooled.engine.exec.ContainerLock;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * What an integration with a container needs beyond {@link ManagedPool}. It acts on generated pools and on those from a
 * builder, and leaves any other implementation alone.
 */
public final class Hosting {
    private Hosting() {}

    /**
     * Builds a pool that fills in the background, whatever {@code failFast} says. That is for a start on behalf of a caller,
     * who has a timeout of their own. The pool's options and the builder's stay as they were set.
     */
    public static <T> Pool<T> buildWithoutWaiting(PoolBuilder<T> builder) {
        PoolOptions asked = builder.options();
        try {
            Pool<T> pool = builder.failFast(false).build();
            ((Controls) pool).setOptions(asked);
            return pool;
        } finally {
            builder.failFast(asked.failFast());
        }
    }

    /**
     * Has the pool keep no item until {@link #resume}. Idle items are destroyed now, and leased ones when they come
     * back. A caller is still served, with an item that is destroyed on release.
     *
     * @return a future that completes when the pool is empty or resumed, or fails after {@code closeTimeout}
     */
    public static CompletableFuture<Void> suspend(ManagedPool pool) {
        return controlsOf(pool).map(Controls::suspend).orElseGet(() -> CompletableFuture.completedFuture(null));
    }

    /** Undoes {@link #suspend}. The pool returns to {@code min} in the background. */
    public static void resume(ManagedPool pool) {
        controlsOf(pool).ifPresent(Controls::resume);
    }

    /**
     * If a pool without keys is empty and its latest creation failed, has it try once more in the background, after the
     * usual pause. That lets a pool which gets no traffic while it is unhealthy find out that it has recovered.
     */
    public static void retryCreation(ManagedPool pool) {
        controlsOf(pool).ifPresent(Controls::retryCreation);
    }

    /**
     * Has the pool make a new item before {@code maxLifetime} or {@code maxUses} destroys its last one, if there is
     * room. That is for a backend that lasts only while it has a connection, such as a database in memory.
     */
    public static void keepLastItem(ManagedPool pool) {
        Optional<Controls> controls = controlsOf(pool);
        if (controls.isPresent()) {
            controls.get().keepLastItem();
        }
    }

    /**
     * Has each clear of the whole pool run this first, on its caller's thread. That is for a factory that keeps a pause of
     * its own after failures, which a clear should end as it ends the pool's. It replaces any earlier action.
     */
    public static void beforeClear(ManagedPool pool, Runnable action) {
        Objects.requireNonNull(action, "action");
        Optional<Controls> controls = controlsOf(pool);
        if (controls.isPresent()) {
            controls.get().beforeClear(action);
        }
    }

    /**
     * Tells all pools that are built from now on how to know that a thread holds a lock which factories may need. Such a
     * thread makes a pool's first item itself, instead of waiting for a worker that waits for the lock.
     */
    public static void detectContainerLock(BooleanSupplier isHeldByCurrentThread) {
        ContainerLock.detectWith(Objects.requireNonNull(isHeldByCurrentThread, "isHeldByCurrentThread"));
    }

    /** Says whether a lease is over, as when {@code maxLeaseTime} has taken it back. That counts as no use of it. */
    public static boolean hasEnded(Lease<?> lease) {
        return lease instanceof SlotLease<?> own && !own.isHeld();
    }

    private static Optional<Controls> controlsOf(ManagedPool pool) {
        ManagedPool engine = pool instanceof GeneratedBase generated ? generated.engine() : pool;
        return engine instanceof Controls controls ? Optional.of(controls) : Optional.empty();
    }
}
