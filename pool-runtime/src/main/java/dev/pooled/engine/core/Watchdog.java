package dev.pooled.engine.core;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.concurrent.TimeoutException;

/** Has the factory abort the item of a caller who hangs in an inline check or in {@code reset}. It rests when they do. */
@UnderLock
final class Watchdog<T> {
    private static final long LONGEST_INTERVAL = 250 * Time.MILLISECOND;

    private final Rules rules;
    private final Fitness fitness;
    private final Events events;
    private final CallerHooks callers;
    private final Job.Source<T> jobs;
    private final Timers timers;
    private final Outbox outbox;
    private final Places<T> places;
    private final CallTimes<T> times;
    private long nextLook = Time.NEVER;

    Watchdog(Setup<T> setup, Job.Source<T> jobs, Timers timers, Outbox outbox, Places<T> places, CallTimes<T> times) {
        this.rules = setup.rules();
        this.fitness = setup.fitness();
        this.events = setup.events();
        this.callers = setup.callerHooks();
        this.jobs = jobs;
        this.timers = timers;
        this.outbox = outbox;
        this.places = places;
        this.times = times;
    }

    void wake(long now) {
        long interval = Math.max(Time.MILLISECOND, Math.min(LONGEST_INTERVAL, rules.timeout(Step.CHECK) / 8));
        nextLook = Math.min(nextLook, now + interval);
        timers.watch(nextLook, now);
        callers.setWatched(true);
    }

    boolean isResting() {
        return nextLook == Time.NEVER;
    }

    void lookIfDue(long now) {
        if (now < nextLook) {
            timers.watch(nextLook, now);
            return;
        }
        callers.setWatched(false);
        boolean anyRunning = false;
        for (Place<T> place : places.all()) {
            long word = places.sample(place);
            if ((Slot.isChecking(word) || Slot.isResetting(word)) && !place.reported) {
                anyRunning = true;
                inspect(place, word, now - place.sampledSince);
            }
        }
        nextLook = Time.NEVER;
        if (anyRunning) {
            wake(now);
        }
    }

    private void inspect(Place<T> place, long turn, long age) {
        Step step = Slot.isChecking(turn) ? Step.CHECK : Step.RESET;
        if (step == Step.CHECK && age >= times.slowCheck()) {
            fitness.suspendInlineChecks(true);
        }
        T item = place.item;
        // Marked first, so that the item is not lent again even if its hook returns before the abort.
        if (age >= rules.timeout(step) && place.markFailed(turn)) {
            TimeoutException timeout = step.timeout("did not return", rules);
            outbox.post(Deferred.of(() -> jobs.abort(place, item, turn)));
            outbox.report(() -> events.warn("a caller is stuck, so its item is aborted", timeout));
            place.reported = true;
        }
    }
}
