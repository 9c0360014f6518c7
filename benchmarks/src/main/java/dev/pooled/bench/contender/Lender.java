package dev.pooled.bench.contender;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A blocking pool as the workloads see it. A handle is the pool's own object and never a wrapper, and a JVM loads one
 * implementation, so these calls inline and allocate nothing.
 *
 * @param <T> the item type
 * @param <H> what the pool hands out and takes back
 */
public interface Lender<T, H> {
    /** The peers' lease timeout: armed, but so long that a starved thread shows as a wait and not as an error. */
    Duration PATIENCE = Duration.ofMinutes(10);

    H take() throws Exception;

    T item(H handle);

    void give(H handle);

    void close() throws Exception;

    /** Takes that many handles and keeps them. */
    default List<H> take(int count) throws Exception {
        List<H> handles = new ArrayList<>(count);
        while (handles.size() < count) {
            handles.add(take());
        }
        return handles;
    }
}
