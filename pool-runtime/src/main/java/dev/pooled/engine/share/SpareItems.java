package dev.pooled.engine.share;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the items that a pool is not using, for a shared limit that is short of places. A lease reports to nobody, so
 * use is learnt by comparing each slot with the sample before. It takes no lock but its own.
 */
final class SpareItems {
    /** An item that was in use this recently is probably between two leases. */
    private static final long WINDOW = 200 * Time.MILLISECOND;

    private record Seen(long stamp, long inUseAt) {}

    @GuardedBy("this")
    private IdentityHashMap<Slot, Seen> seen = new IdentityHashMap<>(0);

    @GuardedBy("this")
    private long sampledAt = -WINDOW;

    synchronized int count(@Nullable Share first, long now) {
        // An older sample cannot tell when a slot changed. Then only the present counts.
        boolean continues = now - sampledAt < WINDOW;
        IdentityHashMap<Slot, Seen> sample = new IdentityHashMap<>();
        int spare = 0;
        for (Share share = first; share != null; share = share.next) {
            for (Slot slot : share.slots.all()) {
                long word = slot == null ? Slot.NONE : slot.word;
                if (slot == null || Slot.isVacant(word)) {
                    continue;
                }
                Seen before = continues ? seen.get(slot) : new Seen(Slot.stamp(word), now - WINDOW);
                boolean rests = Slot.isIdle(word) || slot.isAbandoned();
                Seen latest = rests && before != null && before.stamp == Slot.stamp(word)
                        ? before
                        : new Seen(Slot.stamp(word), now);
                sample.put(slot, latest);
                spare += now - latest.inUseAt >= WINDOW ? 1 : 0;
            }
        }
        seen = sample;
        sampledAt = now;
        return spare;
    }
}
