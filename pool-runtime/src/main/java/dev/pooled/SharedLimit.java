package dev.pooled;

import org.jspecify.annotations.Nullable;

/**
 * One limit on the items of several pools, which join it with {@link PoolBuilder#limit}.
 *
 * <p>Each item holds one place from before {@code create} until {@code destroy} has returned. A lease of an existing
 * item does not involve the limit. When a pool needs a place and none is free, others give up idle items, even those
 * within their {@code min}. When all are busy, they give up items on release until each has a fair share.
 *
 * <ul>
 *   <li>Shares are equal, except that what one pool does not need is divided among the others. A keyed pool counts as
 *       one.
 *   <li>If a pool gives nothing up within 0.1 s, because its leases are long or its hooks hang, the others divide the
 *       rest.
 *   <li>Beyond its share, a pool takes only the places of items that have been unused for 0.2 s.
 *   <li>With more busy pools than places, they take turns of 0.2 s.
 *   <li>{@code min} is filled only from free places, and start-up does not wait for items that have none.
 *   <li>Once hooks that have not answered take three quarters of the places, rounded down, a pool starts a creation
 *       only if it has none under way.
 * </ul>
 *
 * <p>The rest of this interface is for those who implement a limit, such as one that spans processes.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public interface SharedLimit {
    /**
     * Returns a limit for pools of this JVM. It needs no closing.
     *
     * @throws IllegalArgumentException if {@code places} is not positive
     */
    static SharedLimit of(int places) {
        return new LocalLimit(places, System::nanoTime);
    }

    /** Admits a pool that is being built. The member must not be called before the account's first update. */
    Account open(Member member);

    /** A pool, as its limit sees it. Any thread may call these methods, under any lock, and they do not block. */
    interface Member {
        /** Returns the pool's id. */
        String id();

        /**
         * Counts the places that the pool could do without. While calls are less than 0.2 s apart, that leaves out the
         * items that were used within that time. It takes time in proportion to the pool's items.
         */
        int spare();

        /** Counts the places that are in hooks which have not answered. Every creation that has not ended is one. */
        int stuck();

        /** Says whether whoever would get the pool's next place has a creation under way. */
        boolean isCreating();

        /** Has the pool call {@link Account#update} soon. */
        void termsChanged();
    }

    /** A limit, as one pool sees it. */
    @FunctionalInterface
    interface Account {
        /**
         * Takes in the pool's present state, and returns its terms until the next call. It is called when places change
         * hands, and every few milliseconds while callers wait for one. It runs under a lock of the pool, so it must
         * neither block nor throw.
         *
         * @param held the places that the pool has; it gives up whatever earlier terms allowed beyond these
         * @param wanted further places that callers wait for, for which other pools may have to give up items
         * @param wished further places that it would take only if nobody else has a use for them
         */
        Terms update(int held, int wanted, int wished);
    }

    /**
     * What a limit lets one pool do.
     *
     * @param size the places of the whole limit
     * @param allowed the most places that the pool may hold now, which the limit has set aside for it
     * @param share the places that the pool should come to hold: it gives up any beyond these, and may count on the rest
     * @param pending whether the limit has yet to answer the pool's latest request
     * @param failure why the limit cannot answer, if it cannot; with {@code failFast}, it stops a pool's start. A
     *     {@link PoolClosedException} says that it never will, and fails the callers who need a place
     */
    record Terms(
            int size,
            int allowed,
            int share,
            boolean pending,
            @Nullable Throwable failure) {}
}
