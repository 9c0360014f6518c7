package dev.pooled.engine.share;

import dev.pooled.engine.exec.Time;
import java.util.Iterator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The shares of a {@link Total}, their sums, and the order in which they get places. Guarded by the total's lock. */
final class Ledger {
    /** Bounds a walk past shares that have only just begun to wait. */
    private static final int LONGEST_DETOUR = 64;

    /** Callers before wishes, then the fewest items first, then the longest wait. */
    private final TreeSet<Share> inLine = new TreeSet<>((one, other) -> {
        if ((one.wanted > 0) != (other.wanted > 0)) {
            return one.wanted > 0 ? -1 : 1;
        }
        return one.rankInLine() == other.rankInLine()
                ? Long.compare(one.since, other.since)
                : Integer.compare(one.rankInLine(), other.rankInLine());
    });

    private volatile @Nullable Share first;
    private long latestSince = -1;
    int shares;
    long creating;
    int held;
    int leaving;
    long wanted;
    long wished;

    /** Each share leads to the next. Any thread may walk them. */
    @Nullable
    Share first() {
        return first;
    }

    @Nullable
    Share firstInLine() {
        return inLine.isEmpty() ? null : inLine.first();
    }

    /**
     * Takes in a partition's usage.
     *
     * @param size how many places there are for all
     */
    void record(Share share, Usage usage, int size, long now) {
        subtract(share);
        // Creations may hang for good. So a quarter of the places are kept for the shares that have none under way.
        long mayCreate = Math.max(usage.creating() == 0 ? 1 : 0, 3L * size / 4 - creating - usage.creating());
        int wants = (int) Math.min(usage.wanted(), mayCreate);
        int asks = (int) Math.min((long) usage.wanted() + usage.wished(), mayCreate);
        if (share.wanted + share.granted > 0) {
            share.shortAt = now;
        }
        if (!share.listed || usage.working() < share.working || (wants > 0 && !Turns.wasShortLately(share, now))) {
            latestSince = Math.max(now, latestSince + 1);
            share.since = latestSince;
        }
        if ((usage.creating() == 0 || usage.creating() < share.creating)
                && share.granted == 0
                && share.turnEnds == Time.NEVER) {
            share.turnEnds = now + Turns.TURN;
        }
        // Listed first and unlisted last, so that a repair finds every share that has anything.
        setListed(share, true);
        share.taken = usage.taken();
        share.working = usage.working();
        share.leaving = usage.leaving() + countEvictions(share);
        share.working -= share.leaving - usage.leaving();
        share.creating = usage.creating();
        share.stalled = usage.stalled();
        share.clogged = usage.clogged();
        share.granted = Math.min(share.granted, asks);
        share.wanted = Math.max(0, wants - share.granted);
        share.wished = asks - share.granted - share.wanted;
        setListed(share, share.taken + asks > 0);
        add(share);
    }

    private static int countEvictions(Share share) {
        int count = 0;
        for (Share.Eviction eviction = share.evictions; eviction != null; eviction = eviction.next()) {
            count++;
        }
        return count;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written only under the lock.
    void grantOne(Share share) {
        subtract(share);
        // Its turn begins when the item is there.
        share.turnEnds = share.rank() == 0 ? Time.NEVER : share.turnEnds;
        share.granted++;
        share.wished -= share.wanted == 0 ? 1 : 0;
        share.wanted = Math.max(0, share.wanted - 1);
        add(share);
    }

    /** Hands over the places that have been granted, on each of which a creation now starts. */
    int collect(Share share) {
        int granted = share.granted;
        share.taken += granted;
        share.working += granted;
        share.creating += granted;
        share.granted = 0;
        return granted;
    }

    /** Notes that one of a share's items is on its way out. */
    void loseItem(Share share, long now) {
        subtract(share);
        share.working--;
        share.leaving++;
        latestSince = Math.max(now, latestSince + 1);
        share.since = latestSince;
        add(share);
    }

    /**
     * Whether more places than are coming would be needed to bring every share beyond this rank, or as far as it wants.
     *
     * @param sinceBy leaves out the shares that got in line later
     */
    boolean lacks(int rank, long sinceBy, long coming) {
        long needed = 0;
        int detour = 0;
        for (Iterator<Share> each = inLine.iterator();
                needed <= coming && detour < LONGEST_DETOUR && each.hasNext(); ) {
            Share share = each.next();
            if (share.wanted == 0 || share.rankInLine() > rank) {
                break;
            }
            if (share.since <= sinceBy && share.rank() <= rank) {
                needed += Math.min(share.wanted, rank - share.rank() + 1);
            } else {
                detour++;
            }
        }
        return needed > coming;
    }

    /** How many of the places that are coming are left once those ahead of this share have theirs. */
    @SuppressWarnings("ReferenceEquality")
    long leftFor(Share share, long coming) {
        long left = coming;
        for (Share ahead : inLine) {
            if (ahead == share || ahead.wanted == 0 || left <= 0) {
                break;
            }
            left -= ahead.wanted;
        }
        return Math.max(0, left);
    }

    private void subtract(Share share) {
        if (share.isShort()) {
            inLine.remove(share);
        }
        count(share, -1);
    }

    private void add(Share share) {
        count(share, 1);
        if (share.isShort()) {
            inLine.add(share);
        }
    }

    private void count(Share share, int sign) {
        held += sign * (share.taken + share.granted);
        creating += (long) sign * (share.creating + share.granted);
        leaving += sign * share.leaving;
        wanted += (long) sign * share.wanted;
        wished += (long) sign * share.wished;
    }

    /** It calls nothing, so that no error can leave the list half changed. */
    private void setListed(Share share, boolean listed) {
        if (share.listed == listed) {
            return;
        }
        Share next = listed ? first : share.next;
        Share previous = listed ? null : share.previous;
        if (listed) {
            share.next = next;
        }
        if (next != null) {
            next.previous = listed ? share : previous;
        }
        if (previous != null) {
            previous.next = next;
        } else {
            first = listed ? share : next;
        }
        share.previous = null;
        share.listed = listed;
        shares += listed ? 1 : -1;
    }

    /** Works out the sums and the line anew from the shares. */
    void repair() {
        inLine.clear();
        held = 0;
        creating = 0;
        leaving = 0;
        wanted = 0;
        wished = 0;
        for (Share share = first; share != null; share = share.next) {
            add(share);
        }
    }
}
