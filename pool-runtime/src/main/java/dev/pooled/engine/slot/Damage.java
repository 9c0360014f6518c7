package dev.pooled.engine.slot;

/**
 * Says that an error cut one of the pool's operations short, so that the next holder of its lock must repair it.
 *
 * <p>After a {@code StackOverflowError} any call may throw another, and after an {@code OutOfMemoryError} any
 * allocation. A handler can only write fields. That is why these few lines stand wherever a thread without the lock owns
 * a slot, and cannot be a method:
 *
 * <pre>
 * slot.dropped = turn &gt; slot.dropped ? turn : slot.dropped;
 * slot.damage.found = true;
 * </pre>
 *
 * <p>No word names two turns, so a handler need not know how far the operation got: dropping a turn that is over does
 * nothing.
 */
public final class Damage {
    public volatile boolean found;
}
