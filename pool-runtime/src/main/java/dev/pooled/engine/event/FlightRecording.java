package dev.pooled.engine.event;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolException;
import dev.pooled.PoolListener;
import dev.pooled.engine.exec.Time;
import java.time.Duration;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * Writes every pool's events to Flight Recorder. It is not among a pool's listeners, so the fast path never sees it.
 *
 * <p>Loading an event class sets up much of Flight Recorder, and fails without {@code jdk.jfr}. So no method here may
 * use one as another type, which would have the verifier load it before {@link #isOn} is true.
 */
final class FlightRecording implements PoolListener {
    static final PoolListener LISTENER = new FlightRecording();

    /** With a ready check every lease waits some microseconds, and those would flood a recording. */
    private static final long SHORTEST_WAIT = Time.MILLISECOND;

    private static final boolean IN_IMAGE = isInImage();

    private FlightRecording() {}

    /** Says whether anyone has started Flight Recorder. It reads one flag. */
    static boolean isOn() {
        return IN_IMAGE && FlightRecorder.isInitialized();
    }

    private static boolean isInImage() {
        try {
            FlightRecorder.isInitialized();
            return true;
        } catch (NoClassDefFoundError absent) {
            return false;
        }
    }

    @Override
    public void leaseGranted(String poolId, Duration waited) {
        if (waited.toNanos() >= SHORTEST_WAIT) {
            new LeaseWait().write(poolId, waited);
        }
    }

    @Override
    public void leaseFailed(String poolId, PoolException failure) {
        if (failure instanceof LeaseTimeoutException) {
            LeaseTimeout event = new LeaseTimeout();
            event.pool = poolId;
            event.message = failure.getMessage();
            event.commit();
        }
    }

    @Override
    public void itemCreated(String poolId, Duration took) {
        new ItemCreation().write(poolId, took);
    }

    @Override
    public void itemPrepared(String poolId, Duration took) {
        new ItemPreparation().write(poolId, took);
    }

    /** Written when its time is known, and an event cannot begin in the past, so the time is a field. */
    @Category("Pooled")
    abstract static class Timed extends Event {
        @Label("Pool")
        String pool = "";

        @Label("Took")
        @Timespan
        long took;

        final void write(String poolId, Duration time) {
            pool = poolId;
            took = time.toNanos();
            commit();
        }
    }

    @Name("dev.pooled.LeaseWait")
    @Label("Lease Wait")
    static final class LeaseWait extends Timed {}

    @Name("dev.pooled.ItemCreation")
    @Label("Item Creation")
    @StackTrace(false)
    static final class ItemCreation extends Timed {}

    @Name("dev.pooled.ItemPreparation")
    @Label("Item Preparation")
    @StackTrace(false)
    static final class ItemPreparation extends Timed {}

    @Name("dev.pooled.LeaseTimeout")
    @Label("Lease Timeout")
    @Category("Pooled")
    static final class LeaseTimeout extends Event {
        @Label("Pool")
        String pool = "";

        @Label("Message")
        @Nullable
        String message;
    }
}
