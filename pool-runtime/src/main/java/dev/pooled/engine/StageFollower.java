package dev.pooled.engine;

/** Takes over a lease whose work has returned a stage, and ends it when that does. */
public interface StageFollower {
    /** Returns the stage, or one that can stand for it. */
    <R> R follow(SlotLease<?> lease, R stage);
}
