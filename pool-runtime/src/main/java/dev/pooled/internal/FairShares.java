package dev.pooled.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Divides the places of a shared limit among its pools, from a description of their claims and nothing else. */
public final class FairShares {
    /** With more pools than places, how long one keeps its only place while others have none. */
    private static final long TURN = TimeUnit.MILLISECONDS.toNanos(200);

    /** A pool that has not given a place up after this long has long leases, so the others must make do without it. */
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(100);

    private FairShares() {}

    /**
     * What one pool has and asks for.
     *
     * @param inUse those of its places that it could not spare
     * @param nanos how long it has had a place, or if it has none, how long it has waited for one
     * @param nanosOverShare how long it has held more than its share, without giving anything up
     */
    public record Claim(int held, int inUse, int wanted, int wished, long nanos, long nanosOverShare) {}

    /**
     * Returns each pool's share. Together they are at most {@code size}. A pool that is slow to give way is still asked to,
     * but the others divide only what it leaves.
     */
    public static int[] divide(int size, List<Claim> claims) {
        int[] shares = divideEqually(size, claims);
        List<Integer> others =
                new ArrayList<>(IntStream.range(0, shares.length).boxed().toList());
        long held = claims.stream().mapToLong(Claim::held).sum();
        while (others.removeIf(i -> claims.get(i).inUse > shares[i] && claims.get(i).nanosOverShare >= PATIENCE)) {
            List<Claim> rest = others.stream().map(claims::get).toList();
            long heldBySlowPools = held - rest.stream().mapToLong(Claim::held).sum();
            int[] smaller = divideEqually((int) Math.max(0, size - heldBySlowPools), rest);
            for (int i = 0; i < smaller.length; i++) {
                shares[others.get(i)] = smaller[i];
            }
        }
        return shares;
    }

    private static int[] divideEqually(int size, List<Claim> claims) {
        int[] shares = new int[claims.size()];
        // First what callers need. Then, so that nothing changes hands without a reason, what is there already.
        long left = raise(shares, size, claims, claim -> (long) claim.inUse + claim.wanted);
        left = raise(shares, left, claims, Claim::held);
        left = raise(shares, left, claims, claim -> (long) claim.held + claim.wanted);
        raise(shares, left, claims, claim -> (long) claim.held + claim.wanted + claim.wished);
        return shares;
    }

    /** Raises the lowest shares first, each no further than its goal. Returns how many places are left. */
    private static long raise(int[] shares, long places, List<Claim> claims, ToLongFunction<Claim> goal) {
        if (places <= 0) {
            return 0;
        }
        long[] goals = claims.stream().mapToLong(goal).toArray();
        long level = 0;
        for (long step = Long.highestOneBit(Math.max(
                        1,
                        LongStream.of(goals)
                                .map(each -> Math.min(each, Integer.MAX_VALUE))
                                .max()
                                .orElse(0)));
                step > 0;
                step >>= 1) {
            level += cost(shares, goals, level + step) <= places ? step : 0;
        }
        long left = places - cost(shares, goals, level);
        for (int i = 0; i < shares.length; i++) {
            shares[i] = (int) Math.max(shares[i], Math.min(goals[i], level));
        }
        int reached = (int) level;
        List<Integer> luckiest = IntStream.range(0, shares.length)
                .filter(i -> shares[i] == reached && goals[i] > reached)
                .boxed()
                .sorted(Comparator.comparing(claims::get, precedence(reached)))
                .limit(left)
                .toList();
        luckiest.forEach(i -> shares[i]++);
        return left - luckiest.size();
    }

    private static long cost(int[] shares, long[] goals, long level) {
        long cost = 0;
        for (int i = 0; i < shares.length; i++) {
            cost += Math.max(0, Math.min(goals[i], level) - shares[i]);
        }
        return cost;
    }

    /** Who gets the places that do not go round. Whoever has one keeps it, but pools without any take turns. */
    private static Comparator<Claim> precedence(int level) {
        return Comparator.<Claim>comparingInt(claim -> {
                    if (claim.held > level) {
                        return level == 0 && claim.nanos >= TURN ? 2 : 0;
                    }
                    return claim.nanos >= TURN / 2 ? 1 : 3;
                })
                .thenComparingLong(claim -> claim.held > level ? claim.nanos : -claim.nanos);
    }
}
