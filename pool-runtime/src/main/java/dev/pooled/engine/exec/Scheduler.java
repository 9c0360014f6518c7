package dev.pooled.engine.exec;

/** Runs actions when their time has come. They share one thread, so they must be quick and call no user code. */
public interface Scheduler {
    /** An action, and when it is next due. */
    interface Alarm {
        /** Has the action run by then. Running forgets all requests, so it must ask again for what is still to come. */
        void ringBy(long time);

        /** Forgets all requests. */
        void cancel();
    }

    /** Returns an alarm that keeps its action reachable while it is due. */
    Alarm alarm(Runnable action);

    /** Returns an alarm that rings only if somebody still holds it. */
    Alarm weakAlarm(Runnable action);

    /** Whether the alarms that are due will ring. If not, the system has no thread for them; asking tries again. */
    boolean isRunning();
}
