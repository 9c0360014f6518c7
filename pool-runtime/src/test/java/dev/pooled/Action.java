package dev.pooled;

import java.io.IOException;

/** What a test makes a hook do. */
@FunctionalInterface
public interface Action {
    Action NOTHING = () -> {};

    /** Throws a new exception each time, so that attempts can be told apart. */
    Action REFUSE = () -> {
        throw new IOException("connection refused");
    };

    void run() throws Exception;

    static Action throwing(Throwable failure) {
        return () -> {
            if (failure instanceof Error error) {
                throw error;
            }
            throw (Exception) failure;
        };
    }

    default Action then(Action next) {
        return () -> {
            run();
            next.run();
        };
    }
}
