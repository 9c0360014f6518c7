package dev.pooled.engine.core;

import dev.pooled.PoolOptions;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.share.Share;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.share.Usage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many items a partition keeps, and how many places it may take: its own bounds, and what the {@link Total} grants
 * if it shares places with other keys or pools.
 */
@UnderLock
final class Capacity<T> {
    private final Common<T> common;
    private final Outbox outbox;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final @Nullable Share share;

    private int min;
    private int max;
    private boolean keepsMin = true;

    /** Set if the latest report may have been cut short. */
    private boolean mustReport;

    Capacity(Setup<T> setup, Stock<T> stock, Outbox outbox, Places<T> places, FactoryCalls<T> calls) {
        this.common = setup.common();
        this.outbox = outbox;
        this.places = places;
        this.calls = calls;
        this.share = stock.share;
        readBounds();
    }

    void readBounds() {
        PoolOptions options = common.options;
        min = options.min();
        max = Math.min(options.max(), options.maxPerKey());
    }

    void repair() {
        mustReport = true;
        readBounds();
    }

    boolean keepsMin() {
        return keepsMin;
    }

    /** A key that has no item and cannot make one is not kept alive for the sake of {@code min}. */
    void keepMin(boolean keep) {
        keepsMin = keep;
    }

    int min() {
        return keepsMin && !common.suspended ? min : 0;
    }

    int max() {
        return max;
    }

    /** How many more places its own bound allows. */
    int room() {
        return max - places.taken();
    }

    /** How many of those it can count on, without any holder releasing. */
    int prospects() {
        return share == null ? room() : Math.min(room(), total().prospects(share));
    }

    private Total total() {
        return Objects.requireNonNull(common.total);
    }

    /**
     * Asks for places within {@link #room}, in place of any earlier request. Returns on how many a creation must start
     * now. If more are granted later, the partition is woken to ask again.
     */
    int claim(int items, int wanted, int wished, boolean stalled) {
        if (share == null) {
            return wanted + wished;
        }
        Usage usage = new Usage(
                places.taken(),
                items + calls.count(Step.CREATE, Status.ON_TIME),
                calls.count(Step.DESTROY, Status.ON_TIME) + calls.count(Step.CREATE, Status.ABANDONED),
                calls.count(Step.CREATE),
                wanted,
                wished,
                stalled,
                calls.count(Step.DESTROY) > calls.count(Step.DESTROY, Status.ON_TIME));
        if (!mustReport && share.isAsReported(usage)) {
            return 0;
        }
        int granted = total().claim(share, usage);
        mustReport = false;
        if (total().hasWakeUps()) {
            outbox.post(Deferred.of(total()::wakeUp));
        }
        return granted;
    }

    /** Whether it has asked for a place and not got it. */
    boolean isShort() {
        return share != null && share.isShort();
    }

    /** Whether it has asked for a place that is not coming. */
    boolean isRefused() {
        return isShort() && !total().mayGrantWishes();
    }

    /** Whether every item that comes back must be offered to the total first. */
    boolean isCalled() {
        return share != null && share.isCalled();
    }

    /** Offers the total the item in hand. If this says yes, it must be destroyed. */
    boolean yields() {
        return share != null && share.isCalled() && total().yields(share);
    }

    /** Reserves the place of an idle item that the total has evicted. It must be destroyed. */
    @Nullable
    Place<T> nextEvicted() {
        if (share == null) {
            return null;
        }
        for (Share.Eviction eviction = share.nextEviction(); eviction != null; eviction = share.nextEviction()) {
            Place<T> place = places.all().get(eviction.slot().index);
            boolean reserved = places.takeBack(place, eviction.turn());
            total().forget(share, eviction);
            if (reserved) {
                return place;
            }
        }
        return null;
    }
}
