package dev.pooled.engine.share;

import dev.pooled.SharedLimit;
import dev.pooled.SharedLimit.Terms;
import org.jspecify.annotations.Nullable;

/** How many places a pool may hold: its {@code max}, and what a shared limit lets it have. Guarded by the total's lock. */
final class Allowance {

    private final SharedLimit.@Nullable Account account;
    private Terms terms = new Terms(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, false, null);
    private int max;

    // What the limit has been told. While it is stale, the terms may promise more than the limit has set aside.
    private boolean stale = true;
    private int held;
    private int wanted;
    private int wished;

    Allowance(int max, SharedLimit.@Nullable Account account) {
        this.max = max;
        this.account = account;
    }

    void setMax(int max) {
        this.max = max;
    }

    Terms terms() {
        return terms;
    }

    int size() {
        return Math.min(max, terms.size());
    }

    /** How many places may be granted now. */
    int room(Ledger ledger) {
        return stale ? 0 : Math.min(max, Math.min(terms.allowed(), terms.share())) - ledger.held;
    }

    /** How many places are free, or about to be. It is negative while the pool must give some up. */
    long coming(Ledger ledger) {
        long share = terms.pending() ? Math.max(terms.share(), ledger.held + ledger.wanted) : terms.share();
        return Math.min(max, share) - ledger.held + ledger.leaving;
    }

    /**
     * Tells the limit what has changed, and returns whether there are new terms. A pool whose queue comes and goes would
     * ask and withdraw on every lease, so a falling demand waits until {@code always}.
     */
    boolean report(Ledger ledger, boolean always) {
        if (account == null) {
            boolean first = stale;
            stale = false;
            return first;
        }
        int room = Math.max(0, max - ledger.held);
        int wants = (int) Math.min(ledger.wanted, room);
        int wishes = (int) Math.min(ledger.wished, room - wants);
        if (!stale && !always && held == ledger.held && wants <= wanted && wishes == wished) {
            return false;
        }
        stale = true;
        held = ledger.held;
        wanted = wants;
        wished = wishes;
        terms = account.update(held, wanted, wished);
        stale = false;
        return true;
    }

    /** Whether the limit believes that callers wait for a place. */
    boolean isAsking() {
        return wanted > 0;
    }

    /** Returns a clause for a timeout's message. */
    String describe(Ledger ledger) {
        if (ledger.held >= max) {
            return "; all " + max + " places of max are taken, by this key and others";
        }
        boolean unanswered = terms.pending() || terms.failure() != null;
        return "; the shared limit of " + terms.size() + (unanswered ? " has not answered" : " has no place free")
                + ", and this pool holds " + ledger.held;
    }
}
