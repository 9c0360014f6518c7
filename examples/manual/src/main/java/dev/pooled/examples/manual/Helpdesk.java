package dev.pooled.examples.manual;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;

/** Code that takes a pool, for the recipe on testing. */
public record Helpdesk(Pool<Session> sessions) {
    /** Returns the answer, or an apology if no session is free in time. */
    public String ask(String question) {
        try {
            return sessions.call(session -> session.ask(question));
        } catch (LeaseTimeoutException busy) {
            return "Please try later";
        }
    }
}
