package dev.pooled.engine.core;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import org.jspecify.annotations.Nullable;

/**
 * What the slow path of one partition shares with its other parts.
 *
 * @param key null for a pool without keys
 */
public record Setup<T>(
        Common<T> common,
        @Nullable Key key,
        Fitness fitness,
        CallerHooks callerHooks,
        Gate<ThreadWaiter<T>> gate,
        IdleSlots<Place<T>> idle,
        Damage damage,
        Events events,
        Refusals refusals) {

    /** The key whose items a partition holds. */
    public interface Key {
        Object value();

        /** Takes the key out of its pool. It is called under the partition's lock, so it runs no code of the user's. */
        void forget();
    }

    public Rules rules() {
        return common.rules;
    }

    public Environment environment() {
        return common.environment;
    }
}
