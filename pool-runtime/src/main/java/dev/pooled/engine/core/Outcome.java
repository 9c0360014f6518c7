package dev.pooled.engine.core;

/** How a factory call ended. */
public sealed interface Outcome {
    /** The item is fit to lend, as of this time. */
    record Ready(long at) implements Outcome {}

    /** The call brought no item that is fit to lend. */
    record Failed(Throwable cause, Step step) implements Outcome {}

    /** There is nothing to tell: the item is destroyed, or nobody wanted the answer any more. */
    record Ended() implements Outcome {}
}
