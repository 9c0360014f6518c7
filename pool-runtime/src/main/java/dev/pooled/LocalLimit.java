package dev.pooled;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.internal.FairShares;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A limit for the pools of one JVM. It knows only those that hold or want a place, and starts no thread. */
final class LocalLimit implements SharedLimit {
    /** How long a division serves pools that only ask again. Each takes time in proportion to the pools and their items. */
    private static final long DIVISION_LASTS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long DIVISION_LASTS_PER_POOL = TimeUnit.MICROSECONDS.toNanos(20);

    /** With more pools than this, even one whose state has changed waits for the next division. */
    private static final int MANY = 32;

    private final int size;
    private final LongSupplier nanoTime;

    @GuardedBy("this")
    private final List<Seat> seats = new ArrayList<>();

    @GuardedBy("this")
    private long dividedAt;

    /** The places that the pools hold. */
    @GuardedBy("this")
    private long held;

    /** Whether the shares have been worked out from the pools' present state. */
    @GuardedBy("this")
    private boolean current;

    LocalLimit(int size, LongSupplier nanoTime) {
        if (size <= 0) {
            throw new IllegalArgumentException("a shared limit needs at least one place, but has " + size);
        }
        this.size = size;
        this.nanoTime = nanoTime;
        this.dividedAt = nanoTime.getAsLong();
    }

    /** One pool's state, guarded by the limit's monitor. */
    private static final class Seat {
        final Member member;
        boolean listed;

        /** Those that it has been allowed count too. */
        int held;

        int wanted;
        int wished;
        int spare;
        int share;

        /** Whether it has asked for something since the latest division. */
        boolean unanswered;

        /** When it got its first place, or began to wait without any. */
        long since;

        /** When it last held no more than its share, or gave a place up. */
        long compliedAt;

        Seat(Member member) {
            this.member = member;
        }

        FairShares.Claim claim(long now) {
            return new FairShares.Claim(held, held - spare, wanted, wished, now - since, now - compliedAt);
        }
    }

    @Override
    public Account open(Member member) {
        Seat seat = new Seat(member);
        return (holds, wanted, wished) -> update(seat, holds, wanted, wished);
    }

    private synchronized Terms update(Seat asking, int holds, int wanted, int wished) {
        long now = nanoTime.getAsLong();
        if (!asking.listed) {
            seats.add(asking);
            asking.listed = true;
        }
        if (holds != asking.held || wanted != asking.wanted || wished != asking.wished) {
            current = false;
            asking.since = holds == 0 && (asking.held > 0 || asking.wanted == 0) ? now : asking.since;
            asking.compliedAt = holds < asking.held ? now : asking.compliedAt;
            asking.unanswered = wanted + wished > 0;
            held += holds - asking.held;
            asking.held = holds;
            asking.wanted = wanted;
            asking.wished = wished;
        }
        boolean idle = holds == 0 && wanted == 0 && wished == 0;
        // A pool that leaves will not ask again, so the others must hear of its places now.
        if (now - dividedAt >= DIVISION_LASTS + seats.size() * DIVISION_LASTS_PER_POOL
                || (!current && (seats.size() <= MANY || (idle && asking.share > 0)))) {
            divide(asking, now);
        }
        int granted = (int) Math.max(0, Math.min(Math.min(asking.share - holds, (long) wanted + wished), size - held));
        if (granted > 0) {
            asking.since = holds == 0 ? now : asking.since;
            asking.held += granted;
            asking.wished -= Math.max(0, granted - wanted);
            asking.wanted = Math.max(0, wanted - granted);
            held += granted;
        }
        if (idle) {
            seats.remove(asking);
            asking.listed = false;
        }
        return new Terms(size, asking.held, asking.share, asking.unanswered, null);
    }

    @GuardedBy("this")
    @SuppressWarnings("ReferenceEquality")
    private void divide(Seat asking, long now) {
        List<Seat> all = List.copyOf(seats);
        held = all.stream().mapToLong(seat -> seat.held).sum();
        boolean isShort = held + all.stream().mapToLong(seat -> seat.wanted).sum() > size;
        for (Seat seat : all) {
            seat.spare = isShort && seat.held > 0 ? Math.min(seat.held, seat.member.spare()) : 0;
            seat.compliedAt = seat.held <= seat.share ? now : seat.compliedAt;
        }
        int[] shares = FairShares.divide(
                size, all.stream().map(seat -> seat.claim(now)).toList());

        // Places that are leased may be long in coming, so nobody is told to count on those.
        long coming = size - held;
        for (int i = 0; i < shares.length; i++) {
            coming += Math.max(0, Math.min(all.get(i).held - shares[i], all.get(i).spare));
        }
        for (int i = 0; i < shares.length; i++) {
            Seat seat = all.get(i);
            int share = (int) Math.min(shares[i], seat.held + coming);
            if (seat != asking && (share != seat.share || seat.unanswered || (share > seat.held && held < size))) {
                seat.member.termsChanged();
            }
            seat.share = share;
            seat.unanswered = false;
        }
        dividedAt = now;
        current = true;
    }

    @Override
    public String toString() {
        return "SharedLimit of " + size;
    }
}
