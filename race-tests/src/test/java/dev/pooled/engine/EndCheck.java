package dev.pooled.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolStats;
import dev.pooled.engine.core.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What must be true after every race, whichever thread won. */
final class EndCheck {
    private final Race race;
    private final PoolEngine<Item> pool;

    EndCheck(Race race) {
        this.race = race;
        this.pool = race.pool;
    }

    void run() {
        race.firstExpectation().run();
        if (race.keyed != null) {
            runForKeys();
            return;
        }
        // First, because any task of a worker would serve a forgotten waiter in passing.
        nobodyWaitsBesideAnIdleItem();
        race.background.runWorkers();
        race.expectation().run();
        exactlyTheHoldersHaveLeases();
        while (!race.held.isEmpty()) {
            race.release(race.held.get(0));
            race.background.runWorkers();
        }
        if (!pool.isClosed()) {
            everyItemIsIdleAndOnTheStack();
        }
        closingDestroysEveryItemOnce();
    }

    private void runForKeys() {
        settle();
        race.expectation().run();
        assertThat(race.keyed.stats().leased() + pool.stats().leased())
                .as("leased items")
                .isEqualTo(race.held.size());
        while (!race.held.isEmpty()) {
            race.release(race.held.get(0));
            settle();
        }
        if (!race.keyed.isClosed()) {
            for (int place = 0; place < race.places; place++) {
                race.ask("fresh" + place);
            }
            settle();
            assertThat(race.held).as("leases of new keys").hasSize(race.places);
            List.copyOf(race.held).forEach(race::release);
        }
        assertThat(race.factory.mostExisting).isLessThanOrEqualTo(race.places);
        CompletableFuture<Void> closed = race.keyed.closeAsync();
        closingDestroysEveryItemOnce();
        assertThat(closed).isCompleted();
        assertThat(race.keyed.keys()).isEmpty();
    }

    /** Lets time pass only while it could serve somebody, since each round is slow under the model checker. */
    private void settle() {
        race.background.runWorkers();
        for (int round = 0; round < 4 && race.held.size() < race.places && race.isAnybodyWaiting(); round++) {
            race.endTurns();
            race.background.runWorkers();
        }
    }

    private void nobodyWaitsBesideAnIdleItem() {
        PoolStats stats = pool.stats();
        assertThat(Math.min(stats.queued(), stats.available()))
                .as("waiters beside an idle item in %s", stats)
                .isZero();
    }

    private void exactlyTheHoldersHaveLeases() {
        assertThat(pool.stats().leased()).as("leased items").isEqualTo(race.held.size());
    }

    /** Hints and neighbours would hide a slot that the stack has lost, until the day that a waiter needs it. */
    private void everyItemIsIdleAndOnTheStack() {
        int max = pool.options().max();
        List<Place<Item>> found = new ArrayList<>();
        while (found.size() < max) {
            Place<Item> slot = race.idle.reserve();
            assertThat(slot).as("idle item %d of %d", found.size() + 1, max).isNotNull();
            found.add(slot);
        }
        assertThat(pool.stats().allocated()).as("items").isEqualTo(max);
        found.forEach(slot -> race.idle.publish(slot, slot.word));
    }

    private void closingDestroysEveryItemOnce() {
        CompletableFuture<Void> closed = pool.closeAsync();
        race.background.runWorkers();
        for (Item item : race.factory.made) {
            assertThat(item.faults).isEmpty();
            assertThat(item.destructions)
                    .as("destructions of item %d", item.number)
                    .isOne();
        }
        assertThat(closed).isCompleted();
    }
}
