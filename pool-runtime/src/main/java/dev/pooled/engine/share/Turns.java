package dev.pooled.engine.share;

import dev.pooled.engine.exec.Time;

/**
 * Says who must give up an item for whom. Serving callers strictly in order would destroy and create on nearly every
 * lease, so a busy key reuses its items for a while, and then yields.
 *
 * <p>In each method, {@code coming} is how many places are free or about to be. Below zero, the pool holds too many, and
 * anybody gives way.
 */
final class Turns {
    /** How long a key keeps its only item while other keys have none. */
    static final long TURN = 100 * Time.MILLISECOND;

    /** How long a key waits for an item to fall idle, before a busy key with more has to yield. */
    private static final long PATIENCE = 50 * Time.MILLISECOND;

    private final Ledger ledger;

    Turns(Ledger ledger) {
        this.ledger = ledger;
    }

    static boolean wasShortLately(Share share, long now) {
        return now - share.shortAt < TURN;
    }

    /** Two busy keys must not take each other's items in the instant between a release and the next lease. */
    boolean losesIdleItem(Share owner, long coming, long now) {
        return !wasShortLately(owner, now) || ledger.lacks(Math.max(0, owner.working - 2), Time.NEVER, coming);
    }

    boolean yieldsOnRelease(Share owner, long coming, long now) {
        if (owner.working <= 0) {
            return false;
        }
        if (owner.working > 1) {
            return ledger.lacks(owner.working - 2, now - PATIENCE, coming);
        }
        return coming < 0 || (now >= owner.turnEnds && ledger.lacks(0, now - TURN, coming));
    }
}
