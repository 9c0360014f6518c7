package dev.pooled.metrics;

import dev.pooled.ManagedPool;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Keeps one export for each name in each back end. Exports come and go only under this class's lock. */
final class Exports {
    /** Bounds the meters of closed pools in a back end that nobody reads, or whose pools come and go very fast. */
    private static final int MAX_CLOSED = 256;

    /** In the order of their latest close. Weak, so that a back end that was dropped can be collected. */
    private static final List<WeakReference<MetricsExport>> ALL = new ArrayList<>();

    private Exports() {}

    /** Adds the pool to the export that has the candidate's name, or else to the candidate. */
    static void bind(ManagedPool pool, MetricsExport candidate) {
        MetricsExport export;
        boolean sharesId;
        synchronized (Exports.class) {
            if (pool.isClosed()) {
                return;
            }
            export = findOrShow(candidate);
            if (export.members.contains(pool)) {
                return;
            }
            sharesId = export.members.hasOpen();
            export.members.add(pool);
        }
        export.listenTo(pool);
        if (sharesId) {
            SharedId.warn(pool.id(), "their metrics are added up");
        }
    }

    private static MetricsExport findOrShow(MetricsExport candidate) {
        for (MetricsExport known : beside(candidate)) {
            if (known.name.equals(candidate.name)) {
                if (known.members.hasOpen() || known.isRegistered()) {
                    return known;
                }
                hide(known);
            }
        }
        candidate.show();
        ALL.add(new WeakReference<>(candidate));
        return candidate;
    }

    static synchronized void poolClosed(MetricsExport export) {
        export.linger.restart();
        if (ALL.removeIf(known -> known.refersTo(export))) {
            ALL.add(new WeakReference<>(export));
        }
        List<MetricsExport> closed =
                beside(export).stream().filter(each -> !each.members.hasOpen()).toList();
        closed.subList(0, Math.max(0, closed.size() - MAX_CLOSED)).forEach(Exports::hide);
    }

    /** Lets go of the closed pools, even those with a lease that never ends, and of the meters if no pool is left. */
    static synchronized void expire(MetricsExport export) {
        if (export.linger.tryStop()) {
            export.members.removeClosed();
            if (export.members.isEmpty()) {
                hide(export);
            }
        }
    }

    private static void hide(MetricsExport export) {
        if (ALL.removeIf(known -> known.refersTo(export))) {
            export.hide();
        }
    }

    private static List<MetricsExport> beside(MetricsExport export) {
        ALL.removeIf(known -> known.refersTo(null));
        return ALL.stream()
                .map(WeakReference::get)
                .filter(Objects::nonNull)
                .filter(export::hasBackEndOf)
                .toList();
    }
}
