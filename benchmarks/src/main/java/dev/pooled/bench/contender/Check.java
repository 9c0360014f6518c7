package dev.pooled.bench.contender;

/** Whether each lease runs the ready check. The peers always run it on the caller. */
public enum Check {
    NONE,
    DEFAULT,
    INLINE
}
