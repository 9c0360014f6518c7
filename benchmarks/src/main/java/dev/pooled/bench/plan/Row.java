package dev.pooled.bench.plan;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One workload: Pooled's job, the jobs beside it, and the goals.
 *
 * @param id what {@code --rows} matches
 * @param title the workload in words
 * @param ours Pooled's job
 * @param peers the jobs beside it
 * @param goals what Pooled should reach; none for a row that is only reported
 */
public record Row(String id, String title, Job ours, Map<Peer, Job> peers, List<Goal> goals) {
    /** The name that selects Pooled on the command line. */
    public static final String POOLED = "pooled";

    static Row of(String id, String title, Job ours) {
        return new Row(id, title, ours, Map.of(), List.of());
    }

    /** Runs the same job on other pools. */
    Row against(Peer... pools) {
        return against(ours, pools);
    }

    /** Runs that job on other pools. */
    Row against(Job job, Peer... pools) {
        Row row = this;
        for (Peer pool : pools) {
            Job theirs = job.with("contender", pool);
            boolean stormpot = pool == Peer.STORMPOT || pool == Peer.STORMPOT_TUNED;
            row = row.beside(pool, stormpot ? theirs.needing(Need.STORMPOT) : theirs);
        }
        return row;
    }

    Row beside(Peer peer, Job job) {
        Map<Peer, Job> more = new EnumMap<>(Peer.class);
        more.putAll(peers);
        more.put(peer, job);
        return new Row(id, title, ours, more, goals);
    }

    Row goals(Goal... wanted) {
        return new Row(id, title, ours, peers, List.of(wanted));
    }

    /** The other pools in this row, without the baselines. */
    public List<Peer> pools() {
        return peers.keySet().stream().filter(Peer::isPool).toList();
    }
}
