package dev.pooled.bench.contender;

/** A pool that can replace all its items. */
public interface Clearable {
    /** Returns when the pool is full again. */
    void clear() throws Exception;
}
