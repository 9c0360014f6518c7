package dev.pooled;

import java.util.ArrayList;
import java.util.List;

/** What the contract says of a pool at rest, with no threads and one creation at a time. */
final class PoolModel {
    enum State {
        WAITING,
        HOLDING,
        RELEASED,
        CANCELLED,
        TIMED_OUT,
        CREATION_FAILED,
        TURNED_AWAY
    }

    static final class Request {
        final long deadline;
        State state = State.WAITING;
        boolean holdsClearedItem;

        Request(long deadline) {
            this.deadline = deadline;
        }
    }

    final List<Request> queue = new ArrayList<>();
    final List<Request> holders = new ArrayList<>();
    final int maxWaiters;
    int min;
    int max;
    int idle;
    long created;
    long destroyed;
    long leases;
    long failedLeases;
    int failedCreations;
    boolean serverDown;
    boolean failing;
    boolean backingOff;
    boolean clearedThisSecond;
    long now;

    PoolModel(int min, int max, int maxWaiters) {
        this.maxWaiters = maxWaiters;
        resize(min, max);
    }

    Request lease(long timeout) {
        Request request = new Request(now + timeout);
        queue.add(request);
        int room = Math.max(0, max - size());
        if (failing) {
            // While creations fail, only one caller can count on a new item, and beside holders only if it is under
            // way.
            room = holders.isEmpty() ? 1 : Math.min(room, backingOff ? 0 : 1);
        }
        if (idle == 0 && queue.size() - room > maxWaiters) {
            fail(request, State.TURNED_AWAY);
        }
        settle();
        return request;
    }

    void cancel(Request request) {
        queue.remove(request);
        request.state = State.CANCELLED;
    }

    void release(Request request, boolean broken) {
        if (broken || request.holdsClearedItem || size() > max) {
            destroyed++;
        } else {
            idle++;
        }
        holders.remove(request);
        request.state = State.RELEASED;
        settle();
    }

    void destroyIdle(int count) {
        idle -= count;
        destroyed += count;
    }

    void clear() {
        holders.forEach(holder -> holder.holdsClearedItem = true);
        destroyIdle(idle);
        if (failing && !clearedThisSecond) {
            clearedThisSecond = true;
            backingOff = false;
        }
        settle();
    }

    void resize(int newMin, int newMax) {
        min = newMin;
        max = newMax;
        destroyIdle(Math.min(idle, Math.max(0, size() - max)));
        settle();
    }

    void reachNextDeadline() {
        now++;
        queue.stream().filter(waiter -> waiter.deadline <= now).toList().forEach(late -> fail(late, State.TIMED_OUT));
    }

    /** Whether the pause may be one of the long ones, since no caller would bring the next attempt forward. */
    boolean mayPauseLong() {
        return failing && (queue.isEmpty() || size() >= max);
    }

    void outlastBackOff(int furtherSeconds) {
        // With no reason to try again, a failure is soon forgotten.
        failing &= furtherSeconds == 0 || !queue.isEmpty() || size() < min;
        for (int second = 0; second < furtherSeconds; second++) {
            reachNextDeadline();
        }
        backingOff = false;
        clearedThisSecond = false;
        settle();
    }

    int size() {
        return idle + holders.size();
    }

    private void settle() {
        while (true) {
            if (idle > 0 && !queue.isEmpty()) {
                Request first = queue.remove(0);
                first.state = State.HOLDING;
                holders.add(first);
                idle--;
                leases++;
            } else if (!backingOff && size() < max && (size() < min || !queue.isEmpty())) {
                create();
            } else {
                return;
            }
        }
    }

    private void create() {
        failing = serverDown;
        if (!serverDown) {
            clearedThisSecond = false;
            created++;
            idle++;
            return;
        }
        failedCreations++;
        backingOff = true;
        if (holders.stream().allMatch(holder -> holder.holdsClearedItem)) {
            List.copyOf(queue).forEach(waiter -> fail(waiter, State.CREATION_FAILED));
        }
    }

    private void fail(Request request, State why) {
        queue.remove(request);
        request.state = why;
        failedLeases++;
    }
}
