package dev.pooled;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.internal.FairShares;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A limit for the pools of one JVM. It knows only those that hold or want a place, and starts no thread. */
final class LocalLimit implements SharedLimit {
    /** How long one look at a pool's use serves, since each costs time in proportion to its items. */
    private static final long SAMPLE_LASTS = TimeUnit.MILLISECONDS.toNanos(1);

    private final int size;
    private final LongSupplier nanoTime;

    @GuardedBy("this")
    private final List<Seat> seats = new ArrayList<>();

    LocalLimit(int size, LongSupplier nanoTime) {
        if (size <= 0) {
            throw new IllegalArgumentException("a shared limit needs at least one place, but has " + size);
        }
        this.size = size;
        this.nanoTime = nanoTime;
    }

    /** One pool's state, guarded by the limit's monitor. */
    private static final class Seat {
        final Member member;

        /** Those that it has been allowed count too. */
        int held;

        int wanted;
        int wished;
        int toldShare;

        /** When it got its first place, or began to wait without any. */
        long since;

        boolean sampled;
        long sampledAt;
        int inUse;

        Seat(Member member) {
            this.member = member;
        }
    }

    @Override
    public Account open(Member member) {
        Seat seat = new Seat(member);
        return (held, wanted, wished) -> update(seat, held, wanted, wished);
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized Terms update(Seat asking, int held, int wanted, int wished) {
        long now = nanoTime.getAsLong();
        if (!seats.contains(asking)) {
            seats.add(asking);
        }
        if (held == 0 && (asking.held > 0 || asking.wanted == 0)) {
            asking.since = now;
        }
        asking.held = held;
        asking.wanted = wanted;
        asking.wished = wished;
        asking.sampled = false;

        int[] shares = FairShares.divide(size, claims(now));
        int share = shares[seats.indexOf(asking)];
        int free = size - seats.stream().mapToInt(seat -> seat.held).sum();
        int granted = Math.max(0, Math.min(share - held, free));
        asking.since = held == 0 && granted > 0 ? now : asking.since;
        asking.held += granted;
        asking.toldShare = share;
        for (int i = 0; i < shares.length; i++) {
            Seat other = seats.get(i);
            if (other != asking && (shares[i] != other.toldShare || (shares[i] > other.held && free > granted))) {
                other.member.termsChanged();
            }
        }
        if (held == 0 && wanted == 0 && wished == 0) {
            seats.remove(asking);
        }
        return new Terms(size, held + granted, share, false, null);
    }

    @GuardedBy("this")
    private List<FairShares.Claim> claims(long now) {
        boolean isShort =
                seats.stream().mapToLong(seat -> (long) seat.held + seat.wanted).sum() > size;
        List<FairShares.Claim> claims = new ArrayList<>(seats.size());
        for (Seat seat : seats) {
            if (isShort && (!seat.sampled || now - seat.sampledAt >= SAMPLE_LASTS)) {
                seat.inUse = Math.max(0, seat.held - seat.member.spare());
                seat.sampledAt = now;
                seat.sampled = true;
            }
            claims.add(new FairShares.Claim(
                    seat.held, isShort ? seat.inUse : seat.held, seat.wanted, seat.wished, now - seat.since));
        }
        return claims;
    }

    @Override
    public String toString() {
        return "SharedLimit of " + size;
    }
}
