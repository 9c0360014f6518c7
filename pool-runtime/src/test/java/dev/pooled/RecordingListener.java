package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Remembers a pool's events. */
final class RecordingListener implements PoolListener {
    final Set<String> poolIds = ConcurrentHashMap.newKeySet();
    final Queue<Duration> granted = new ConcurrentLinkedQueue<>();
    final Queue<Throwable> failedLeases = new ConcurrentLinkedQueue<>();
    final Queue<Duration> prepared = new ConcurrentLinkedQueue<>();
    final Queue<Throwable> failedPreparations = new ConcurrentLinkedQueue<>();
    final Queue<Duration> created = new ConcurrentLinkedQueue<>();
    final Queue<Throwable> failedCreations = new ConcurrentLinkedQueue<>();
    final Queue<DestroyReason> destroyed = new ConcurrentLinkedQueue<>();
    final Queue<Duration> leaks = new ConcurrentLinkedQueue<>();
    final Queue<String> closed = new ConcurrentLinkedQueue<>();

    void awaitDestroyed(DestroyReason... reasons) {
        eventually(() -> assertThat(destroyed).containsExactlyInAnyOrder(reasons));
    }

    private <E> void record(String poolId, Queue<E> events, E event) {
        poolIds.add(poolId);
        events.add(event);
    }

    @Override
    public void leaseGranted(String poolId, Duration waited) {
        record(poolId, granted, waited);
    }

    @Override
    public void leaseFailed(String poolId, PoolException failure) {
        record(poolId, failedLeases, failure);
    }

    @Override
    public void itemPrepared(String poolId, Duration took) {
        record(poolId, prepared, took);
    }

    @Override
    public void preparationFailed(String poolId, Throwable failure) {
        record(poolId, failedPreparations, failure);
    }

    @Override
    public void itemCreated(String poolId, Duration took) {
        record(poolId, created, took);
    }

    @Override
    public void creationFailed(String poolId, Throwable failure) {
        record(poolId, failedCreations, failure);
    }

    @Override
    public void itemDestroyed(String poolId, DestroyReason reason) {
        record(poolId, destroyed, reason);
    }

    @Override
    public void leakSuspected(String poolId, Duration held) {
        record(poolId, leaks, held);
    }

    @Override
    public void poolClosed(String poolId) {
        record(poolId, closed, poolId);
    }
}
