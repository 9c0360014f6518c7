package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One attempt to add an item: {@code create}, and then the item's first check. */
final class Creation<T> extends ReadyingHook<T> {
    /** The waiters up to this ticket were there when the attempt began, so its failure is an answer to them. */
    private final long lastTicket;
    /** Attempts that began together and fail together lengthen the back-off once. */
    private final int failuresBefore;

    private @Nullable T item;
    private long expiresAt;
    private @Nullable CreationFailure failure;
    /** Written by the timer, under the lock. */
    private @Nullable CreationFailure overrun;

    Creation(PoolEngine<T> pool) {
        super(pool, Role.CREATING);
        this.lastTicket = pool.waiters.lastTicket();
        this.failuresBefore = pool.backoff.failures();
    }

    @Override
    void work() {
        T created = create();
        if (created != null && pool.rules.checks) {
            Throwable notReady = makeReady(created, false);
            if (notReady != null) {
                fail(new CreationFailure(notReady, true));
                return;
            }
        }
        // Otherwise a caller would wait, and the backend be hammered, for items that are never young enough to lend.
        if (created != null && expiresAt != Time.NEVER && pool.time.now() >= expiresAt) {
            fail(new CreationFailure(new TimeoutException("the item reached maxLifetime before it was ready"), true));
        }
    }

    private @Nullable T create() {
        long began = pool.time.now();
        if (!pool.hooks.beginStep(this, "create", began, pool.rules.slowCreate, pool.rules.creationTimeout)) {
            return null;
        }
        T created;
        try {
            created = pool.factory.create();
            pool.provisioner.register(created);
        } catch (Throwable thrown) {
            forbidInterrupt();
            fail(new CreationFailure(thrown, false));
            return null;
        }
        forbidInterrupt();
        pool.hooks.endStep(this);
        item = created;
        endedAt = pool.time.now();
        expiresAt = pool.rules.expiry(endedAt);
        pool.events.itemCreated(endedAt - began);
        return created;
    }

    private void fail(CreationFailure why) {
        failure = why;
        if (pool.hooks.endStep(this)) {
            pool.events.creationFailed(why.cause());
        }
    }

    @Override
    boolean isChecking() {
        return item != null;
    }

    @Override
    void overran(TimeoutException timeout, long now) {
        if (!role.isWanted()) {
            return;
        }
        boolean inCheck = isChecking();
        abandon(inCheck ? DestroyReason.NOT_READY : DestroyReason.CREATION_TIMEOUT);
        if (inCheck) {
            reportOverrunCheck(timeout);
        }
        pool.events.later(() -> pool.events.creationFailed(timeout));
        // Waiters are not failed yet: this hook may be stuck for good, while the next attempt would succeed.
        overrun = new CreationFailure(timeout, inCheck);
        pool.provisioner.recordFailure(overrun, failuresBefore, now);
    }

    @Override
    void conclude() {
        if (item != null && fate == null && failure == null) {
            pool.provisioner.welcome(item, expiresAt, endedAt);
            return;
        }
        if (item != null) {
            pool.provisioner.destroyItem(item, fate == null ? DestroyReason.NOT_READY : fate);
        }
        if (fate == null && failure != null) {
            pool.provisioner.recordFailure(failure, failuresBefore, pool.time.now());
            pool.provisioner.answerWaiters(lastTicket, failure);
        } else if (overrun != null) {
            pool.provisioner.answerWaiters(lastTicket, overrun);
        }
    }
}
