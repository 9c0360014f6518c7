package dev.pooled.bench.contender;

import dev.pooled.bench.item.Widget;
import java.util.stream.IntStream;

/**
 * A keyed pool of widgets as the workloads see it, by the rules of {@link Lender}.
 *
 * @param <H> what the pool hands out and takes back
 */
public interface KeyedLender<H> {
    H take(Integer key) throws Exception;

    Widget item(H handle);

    void give(Integer key, H handle);

    void close();

    /** Boxes the keys ahead, so that no workload pays for that. */
    static Integer[] keys(int count) {
        return IntStream.range(0, count).boxed().toArray(Integer[]::new);
    }

    /** Leaves each key with an idle item. */
    default void warm(Integer[] keys) throws Exception {
        for (Integer key : keys) {
            give(key, take(key));
        }
    }
}
