package dev.pooled.engine.core;

/** How a factory call ended. */
public sealed interface Outcome {
    /** The item is fit for use, as of this time. */
    record Ready(long at) implements Outcome {}

    /**
     * The call failed while somebody was counting on it.
     *
     * @param worthRetrying whether the factory expects this to pass, so that waiting callers should stay
     */
    record Failed(Throwable cause, Step step, boolean worthRetrying) implements Outcome {}

    /** There is nothing to tell: the item is destroyed, or nobody wanted the answer any more. */
    record Ended() implements Outcome {}
}
