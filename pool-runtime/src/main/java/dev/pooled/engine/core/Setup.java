package dev.pooled.engine.core;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;

/**
 * What the slow path of a pool shares with its other parts.
 *
 * @param notices runs what must be told to listeners or the log, but was found under the lock
 */
public record Setup<T>(
        Rules rules,
        Fitness fitness,
        CallerHooks callerHooks,
        Environment environment,
        Gate<ThreadWaiter<T>> gate,
        IdleSlots<Place<T>> idle,
        Damage damage,
        LeaseTracker.Register tracking,
        Events events,
        Refusals refusals,
        Workers.TaskQueue notices) {}
