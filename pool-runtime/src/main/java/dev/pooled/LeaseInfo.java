package dev.pooled;

import dev.pooled.option.OptionText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A lease that was out when {@link ManagedPool#leases} looked. It gives no access to the item. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class LeaseInfo {
    private final String holder;
    private final Duration age;
    private final @Nullable Object key;
    private final List<StackTraceElement> takenAt;

    /**
     * For the engine.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc does allow it on a constructor.
    public LeaseInfo(String holder, Duration age, @Nullable Object key, List<StackTraceElement> takenAt) {
        this.holder = holder;
        this.age = age;
        this.key = key;
        this.takenAt = List.copyOf(takenAt);
    }

    /**
     * The name of the thread that took the lease, or that has used it since. A lease that went to a future has
     * {@code an async caller}. The JDK finds no name for a virtual thread or one that has ended, so those are described by
     * their id.
     */
    public String holder() {
        return holder;
    }

    /**
     * How long the lease has been out. It is exact if the caller had to block or waited for a new item, if the pool has
     * {@code maxLifetime}, {@code idleTimeout} or {@code leakThreshold}, or if a listener hears
     * {@link PoolListener#leaseEnded}. Any other lease reads no clock, and counts from when the pool first had reason to
     * look. If that is this call, the age is zero, however old the lease is, and a second look tells more.
     */
    public Duration age() {
        return age;
    }

    /** The lease's key, in a keyed pool. */
    public Optional<Object> key() {
        return Optional.ofNullable(key);
    }

    /** The stack that took the lease, if {@code leakThreshold} is set. Otherwise it is empty. */
    public List<StackTraceElement> takenAt() {
        return takenAt;
    }

    /** Describes the lease in one line, without its key. */
    @Override
    public String toString() {
        return OptionText.quote(holder)
                + (age.isZero() ? " for an unknown time (look again)" : " for at least " + age.toMillis() + " ms")
                + (takenAt.isEmpty() ? "" : ", taken at " + takenAt.get(0));
    }
}
