package dev.pooled.engine.share;

import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The idle items of all shares, the longest idle first. One look serves many evictions: an item that is still as it was
 * then has been idle for longer than any that came back since. Guarded by the total's lock.
 */
final class IdleItems {
    /** Keeps the looks at a large pool to about a tenth of the time. */
    private static final long PAUSE_PER_256_SLOTS = 100 * Time.MICROSECOND;

    record Candidate(Share owner, Slot slot, long word, long order, boolean clogged) {}

    private List<Candidate> longestLast = new ArrayList<>(0);
    private long nextLook;

    /** Removes and returns the longest idle of those that the latest look found. */
    @Nullable
    Candidate next() {
        while (!longestLast.isEmpty()) {
            Candidate seen = longestLast.remove(longestLast.size() - 1);
            long word = seen.slot.word;
            // Behind a contended gate, an item is idle only until a waiter of its own key has woken.
            if (Slot.isSameTurn(word, seen.word)
                    && seen.slot.usedOrder == seen.order
                    && seen.owner.clogged == seen.clogged
                    && !seen.owner.gate.isContended()) {
                return new Candidate(seen.owner, seen.slot, word, seen.order, seen.clogged);
            }
        }
        return null;
    }

    /** Returns false if it is too soon for another look. Shares with a lease that nobody can release are woken. */
    boolean look(@Nullable Share first, long now, WakeUps wakeUps) {
        if (now < nextLook) {
            return false;
        }
        List<Candidate> found = new ArrayList<>();
        int slots = 0;
        for (Share share = first; share != null; share = share.next) {
            for (Slot slot : share.slots.all()) {
                long word = slot == null ? Slot.NONE : slot.word;
                slots += slot == null ? 0 : 1;
                if (slot != null && Slot.isIdle(word)) {
                    found.add(new Candidate(share, slot, word, slot.usedOrder, share.clogged));
                } else if (slot != null && slot.isAbandoned()) {
                    wakeUps.add(share);
                }
            }
        }
        // Evicting an item whose destroy will hang frees nothing, so those go only when there are no others.
        found.sort((one, other) ->
                one.clogged == other.clogged ? Long.compare(other.order, one.order) : one.clogged ? -1 : 1);
        longestLast = found;
        nextLook = now + (slots >> 8) * PAUSE_PER_256_SLOTS;
        return true;
    }
}
