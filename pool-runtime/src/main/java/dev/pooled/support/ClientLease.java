package dev.pooled.support;

import dev.pooled.Lease;
import dev.pooled.engine.Releaser;
import dev.pooled.engine.SlotLease;
import dev.pooled.engine.TrackedLease;
import dev.pooled.engine.core.Place;
import dev.pooled.internal.Handles;
import dev.pooled.internal.Log;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The lease behind a generated client or facade call. It remembers failed work, owns the guarded objects, and
 * outlives {@link #close} while a stage that the item returned is running.
 *
 * @param <T> the item type
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class ClientLease<T> implements AutoCloseable {
    private static final VarHandle GUARDED = Handles.of(MethodHandles.lookup(), "guarded", GuardedObjects.class);

    private static final ClassValue<AtomicBoolean> WARNED_OF_UNWATCHED = new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> client) {
            return new AtomicBoolean();
        }
    };

    // The lease in parts, because before JDK 19 escape analysis cannot remove an object that another one holds.
    private final Releaser<T> releaser;
    private final Place<T> place;
    private final long turn;
    private final T item;

    /** The lease of a client that came from a future. While it is reachable, the pool knows that the client is. */
    private final @Nullable TrackedLease<T> tracked;

    // Made on first need, so that a client without async calls or guarded objects costs no more than a lease. A plain
    // read is enough: whoever closes a client after a call has returned is ordered after that call.
    private @Nullable RunningStages stages;
    private @Nullable GuardedObjects guarded;

    /** Tells a lease that its holder has ended from one that the pool has taken back. */
    private boolean endedByHolder;

    ClientLease(SlotLease<T> lease, @Nullable TrackedLease<T> tracked) {
        this.releaser = lease.releaser;
        this.place = lease.place;
        this.turn = lease.turn;
        this.item = lease.item;
        this.tracked = tracked;
    }

    /** Takes over a lease from {@code Pool.lease}, so that a hand-built pool can lend generated clients too. */
    public static <T> ClientLease<T> of(Lease<T> lease) {
        return new ClientLease<>((SlotLease<T>) lease, lease instanceof TrackedLease<T> tracked ? tracked : null);
    }

    /** Takes over the lease of a {@code call} whose work has returned a stage, as {@link #follow} does. */
    public static <R> R holdFor(SlotLease<?> lease, R stage) {
        ClientLease<?> holder = new ClientLease<>(lease, null);
        R standIn = holder.follow(stage);
        holder.close();
        return standIn;
    }

    private SlotLease<T> lease() {
        return new SlotLease<>(releaser, place, turn, item);
    }

    /**
     * Returns the item.
     *
     * @throws IllegalStateException once closed
     */
    public T item() {
        RunningStages running = stages;
        if (running != null && running.isClosed()) {
            throw lease().ended();
        }
        return tracked == null ? lease().get() : tracked.get();
    }

    /** Says whether {@link #close} has been called. */
    public boolean isClosed() {
        RunningStages running = stages;
        return (running != null && running.isClosed()) || !lease().isHeld();
    }

    /** Whether the pool has ended the lease, and its holder has not. */
    boolean wasTakenBack() {
        return !endedByHolder && !lease().isHeld();
    }

    /** Retires the item at release, unless it or its factory says that it is reusable after this failure. */
    public void failed(Throwable failure) {
        failed(lease(), failure);
    }

    static void failed(SlotLease<?> lease, Throwable failure) {
        lease.workFailed(failure, lease.item instanceof Interceptor<?> own ? own::isReusableAfter : null);
    }

    /** Retires the item at release, because a call such as {@code shutdown} leaves it unfit for another holder. */
    public void retire() {
        lease().retire();
    }

    /** Retires the item at release, because its holder says so. It must not throw, since its place is a catch block. */
    public void invalidate() {
        if (lease().isHeld()) {
            retire();
        } else if (endedByHolder) {
            Log.write(
                    System.Logger.Level.WARNING,
                    "invalidate came after the client's close(), and did nothing. Call it inside the try block",
                    lease().ended());
        }
    }

    /** Retires the item before an abort from any thread. False if the lease is over, and the item may be another's. */
    public boolean beginAbort() {
        return place.markFailed(turn);
    }

    /** Ends the lease of an aborted item. Its guarded objects stay as they are, since closing them could block. */
    public void endAbort() {
        endedByHolder = true;
        lease().invalidate();
    }

    /** Returns the result, or the client or facade if the result is the item. The caller has checked the types. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    public <R extends @Nullable Object> R standIn(R result, Object item, Object standIn) {
        return result == item ? (R) standIn : result;
    }

    /**
     * Returns the result of a facade's call.
     *
     * @throws IllegalStateException if that is the item
     */
    @SuppressWarnings("ReferenceEquality")
    public <R extends @Nullable Object> R unlessItem(R result, Object item) {
        if (result == item) {
            throw new IllegalStateException(
                    "A facade cannot return the item, whose lease ends with the call. Use a client");
        }
        return result;
    }

    /** Returns the item's own text, or once closed a text that says so. */
    public String describeItem(String clientName) {
        return isClosed() ? clientName + " (closed)" : item().toString();
    }

    /**
     * Returns the client if the result is the item, the one wrapper of a guarded result, and any other result as it is.
     *
     * @param type what the caller expects the result to be
     * @param wrapper a new wrapper of that type around the result, or null if the result is not guarded
     */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    public <R extends @Nullable Object> R guard(R result, Class<?> type, Object client, @Nullable Guarded<?> wrapper) {
        if (item instanceof Interceptor<?> interceptor
                ? type.isInstance(client) && interceptor.isTarget(result)
                : result == item) {
            return type.isInstance(client) ? (R) client : result;
        }
        if (wrapper == null || result instanceof Guarded<?>) {
            return result;
        }
        Guarded<?> kept = keep(wrapper);
        return (R)
                (!kept.isGuardedTargetCloseable() && item instanceof Interceptor<?> own
                        ? own.handOut(kept.target(), kept)
                        : kept);
    }

    @SuppressWarnings("ReferenceEquality")
    private Guarded<?> keep(Guarded<?> wrapper) {
        GuardedObjects objects = guardedObjects();
        Guarded<?> kept = objects.add(wrapper);
        // Another thread may have closed the client while the call was running.
        if (kept == wrapper && (objects.isClosing() || !place.isOn(turn))) {
            GuardedObjects.closeLate(wrapper);
        }
        return kept;
    }

    /** Ties a stream to this lease. Most leave release nothing to do, and so cost the lease no bookkeeping. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // What is kept has the same target.
    public <S> GuardedStream<S> stream(S target, GuardedStream.Closing closing) {
        GuardedStream<S> stream =
                new GuardedStream<>(this, target, isItem(target) ? GuardedStream.Closing.ENDS_THE_ITEM : closing);
        return stream.isGuardedTargetCloseable() ? (GuardedStream<S>) keep(stream) : stream;
    }

    /** Returns a stream that no wrapper can stand for. Nobody can tell what the holder does to it, so the item retires. */
    public <S> S unwatched(S stream, Object client) {
        if (!isItem(stream)) {
            retire();
            if (!WARNED_OF_UNWATCHED.get(client.getClass()).getAndSet(true)) {
                Log.write(
                        System.Logger.Level.WARNING,
                        client.getClass().getName() + " returned a "
                                + stream.getClass().getName()
                                + " as a class that it cannot watch, so each such call costs an item. Use pool.call,"
                                + " declare the result as a plain stream or an interface, or set guard = {}",
                        null);
            }
        }
        return stream;
    }

    /** Says whether a result is the item, or the target of an item that is an interceptor. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isItem(@Nullable Object result) {
        return item instanceof Interceptor<?> interceptor ? interceptor.isTarget(result) : result == item;
    }

    /** Like {@link #unwrap}. Another lease's stream keeps its wrapper, so that its failures reach that lease. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    public <A extends @Nullable Object> A unwrapStream(A argument) {
        return argument instanceof GuardedStream.Wrapper wrapper
                        && wrapper.guardedStream().lease() == this
                ? (A) wrapper.guardedStream().usableTarget()
                : argument;
    }

    /**
     * Returns the object inside a wrapper.
     *
     * @throws IllegalStateException once its client is closed
     */
    public <G> G target(Guarded<G> wrapper) {
        return wrapper.usableTarget();
    }

    /** Like {@link #target}, for a wrapper of this lease when {@link #item} has just found it open. */
    public <G> G targetAfterItem(Guarded<G> wrapper) {
        return wrapper.target();
    }

    /**
     * Returns an argument without its wrapper, if it has one, since the item may need its own class.
     *
     * @throws IllegalStateException if the wrapper's client is closed
     */
    @SuppressWarnings("unchecked") // No caller can name a wrapper's class, so A is a type of its target as well.
    public <A extends @Nullable Object> A unwrap(A argument) {
        if (argument instanceof Guarded<?> wrapper) {
            return (A) wrapper.usableTarget();
        }
        return argument != null && item instanceof Interceptor<?> own ? (A) own.takeBack(argument) : argument;
    }

    /** Like {@link #unwrap} for each element. The caller's array is left as it is. */
    @SuppressWarnings({"NullAway", "ReferenceEquality"}) // Null passes through.
    public <A extends @Nullable Object> A[] unwrapAll(A @Nullable [] arguments) {
        A[] unwrapped = arguments;
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            if (arguments[i] instanceof Guarded<?>) {
                unwrapped = unwrapped == arguments ? arguments.clone() : unwrapped;
                unwrapped[i] = unwrap(arguments[i]);
            }
        }
        return unwrapped;
    }

    /** Notes that a guarded object needs no closing at release. A cache that hands it out again gets a new wrapper. */
    public void closed(Guarded<?> wrapper) {
        wrapper.markForgotten();
    }

    /** Keeps the item until the returned call ends, even if this lease is closed before. */
    public RunningCall beginCall() {
        return runningStages().begin();
    }

    /**
     * Keeps the item until a client's stage ends, and returns a {@link StageRelay} for it. Null gives null.
     *
     * @param shield replaces a value that is the item or a guarded object
     */
    public <R extends @Nullable Object> CompletableFuture<R> relay(
            @Nullable CompletionStage<R> stage, UnaryOperator<@Nullable Object> shield) {
        return startRelay(stage, true, shield);
    }

    /** Like {@link #relay}, for a facade: the work goes on even if the caller cancels. */
    public <R extends @Nullable Object> CompletableFuture<R> relayToTheEnd(@Nullable CompletionStage<R> stage) {
        return startRelay(stage, false, value -> value);
    }

    /** Like {@link #relay}, with a relay that has the stage's interface. */
    @SuppressWarnings("unchecked")
    public <S extends @Nullable CompletionStage<?>> S relayAs(S stage, StageRelay<?> relay) {
        if (stage == null) {
            return stage;
        }
        relay.start(beginCall(), true, value -> value);
        return (S) relay;
    }

    /**
     * If the result is a stage, keeps the item until it ends. Returns a relay if one can stand for it, and else the
     * result.
     */
    @SuppressWarnings("unchecked") // The relay has the stage's types.
    public <R extends @Nullable Object> R follow(R result) {
        if (!(result instanceof CompletionStage<?> stage)) {
            return result;
        }
        if (StageRelay.canStandFor(stage) && !stage.toCompletableFuture().isDone()) {
            return (R) relay(stage, value -> value);
        }
        RunningCall call = beginCall();
        RunningCall.onOutcome(stage, (value, failure) -> {
            // The caller has the item's own stage, so this may be an orTimeout that left the work running.
            if (failure instanceof TimeoutException) {
                call.abandon();
            }
            call.end(failure, () -> {});
        });
        return result;
    }

    @SuppressWarnings("NullAway") // Null passes through, whatever the item's method promises.
    private <R extends @Nullable Object> CompletableFuture<R> startRelay(
            @Nullable CompletionStage<R> stage, boolean stopsWork, UnaryOperator<@Nullable Object> shield) {
        if (stage == null) {
            return null;
        }
        StageRelay<R> relay = new StageRelay<>(stage);
        relay.start(beginCall(), stopsWork, shield);
        return relay;
    }

    /** Like {@link #close}. The future completes with null after the release. */
    @SuppressWarnings("NullAway") // It stands for a stage of Void.
    public <R extends @Nullable Object> CompletableFuture<R> closeAsync() {
        endedByHolder = true;
        return runningStages().closeAsync().thenApply(released -> null);
    }

    private RunningStages runningStages() {
        RunningStages running = stages;
        return running != null ? running : createRunningStages();
    }

    private synchronized RunningStages createRunningStages() {
        if (stages == null) {
            stages = new RunningStages(tracked == null ? lease() : tracked, guardedObjects());
        }
        return stages;
    }

    private GuardedObjects guardedObjects() {
        GuardedObjects known = guarded;
        if (known != null) {
            return known;
        }
        GuardedObjects fresh = new GuardedObjects();
        GuardedObjects earlier = (GuardedObjects) GUARDED.compareAndExchange(this, null, fresh);
        return earlier == null ? fresh : earlier;
    }

    /** Releases the item, now or when the last running stage ends. Never blocks on a stage, and throws nothing. */
    @Override
    @SuppressWarnings("ReachabilityFenceUsage") // After an error, the handler has dropped the turn already.
    public void close() {
        endedByHolder = true;
        RunningStages running = stages;
        GuardedObjects objects = guarded;
        // Copied, and handled here, for the reasons that SlotLease gives.
        Place<T> held = place;
        long lease = turn;
        try {
            if (running != null) {
                running.close();
            } else if (objects != null && objects.hasOpen()) {
                objects.release(tracked == null ? lease() : tracked);
            } else {
                releaser.release(held, lease);
                Reference.reachabilityFence(tracked);
            }
        } catch (Error cutShort) {
            held.dropped = lease > held.dropped ? lease : held.dropped;
            held.damage.found = true;
        }
    }
}
