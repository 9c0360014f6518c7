package dev.pooled.metrics;

import dev.pooled.ManagedPool;
import dev.pooled.PoolListener;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows one open pool under one name in one back end.
 *
 * <p>A name has room for one pool, yet a replacement often starts before the old pool closes. So of the open pools that
 * claim a name the latest is shown, and closing another takes nothing away from it.
 */
public abstract class Export implements PoolListener {
    /** Oldest first. Weak, so that a pool and a back end that were dropped unclosed can be collected. */
    private static final List<WeakReference<Export>> CLAIMS = new ArrayList<>();

    /** The pool to show. */
    protected final ManagedPool pool;

    private final Object backEnd;
    private final String name;
    private volatile boolean shown;

    /** Exports compete if they have the same back end object and equal names. */
    protected Export(ManagedPool pool, Object backEnd, String name) {
        this.pool = pool;
        this.backEnd = backEnd;
        this.name = name;
    }

    /** Adds the pool to the back end. It may be called again after {@link #hide}. */
    protected abstract void show();

    /** Undoes {@link #show}, or as much of it as succeeded. */
    protected abstract void hide();

    /** Shows the pool until it closes. It does nothing if the pool is closed, or already exported there. */
    @SuppressWarnings("ReferenceEquality") // Pools have only identity.
    public final void start() {
        synchronized (CLAIMS) {
            if (rivals().stream().anyMatch(rival -> rival.pool == pool)) {
                return;
            }
            WeakReference<Export> claim = new WeakReference<>(this);
            CLAIMS.add(claim);
            try {
                showLatest();
            } catch (RuntimeException refused) {
                CLAIMS.remove(claim);
                hide();
                showLatest();
                throw refused;
            }
        }
        pool.addListener(this);
    }

    @Override
    public final void poolClosed(String poolId) {
        synchronized (CLAIMS) {
            showLatest();
            CLAIMS.removeIf(claim -> claim.refersTo(this) || claim.refersTo(null));
        }
        pool.removeListener(this);
    }

    final boolean isShown() {
        return shown;
    }

    @SuppressWarnings("ReferenceEquality")
    private void showLatest() {
        List<Export> rivals = rivals();
        Export latest = null;
        for (Export rival : rivals) {
            latest = rival.pool.isClosed() ? latest : rival;
        }
        for (Export rival : rivals) {
            if (rival.shown && rival != latest) {
                rival.shown = false;
                rival.hide();
            }
        }
        if (latest != null && !latest.shown) {
            latest.show();
            latest.shown = true;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private List<Export> rivals() {
        List<Export> rivals = new ArrayList<>();
        for (WeakReference<Export> claim : CLAIMS) {
            Export export = claim.get();
            if (export != null && export.backEnd == backEnd && export.name.equals(name)) {
                rivals.add(export);
            }
        }
        return rivals;
    }
}
