package dev.pooled.simulation;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A server in simulated time, and the hooks that talk to it. */
final class Backend implements AsyncItemFactory<Backend.Connection>, AsyncPreparationStrategy<Backend.Connection> {
    enum State {
        UP,
        /** Refuses logins, and has reset the connections that it had. */
        DOWN,
        /** Answers nothing, and what it was asked meanwhile stays unanswered for ever. */
        SILENT,
        /** Answers every check, after three seconds. */
        SLOW,
        /** Allows three connections. */
        LIMITED
    }

    static final class Connection {
        State lostWhile = State.UP;
        CompletableFuture<Boolean> question = new CompletableFuture<>();
    }

    private static final long ROUND_TRIP = 20;

    private final Agenda agenda;
    private final Set<Connection> open = new HashSet<>();
    private State state = State.UP;
    int logins;
    int mostOpen;

    Backend(Agenda agenda) {
        this.agenda = agenda;
    }

    void become(State next) {
        state = next;
        if (next == State.DOWN || next == State.SILENT) {
            open.forEach(connection -> connection.lostWhile = next);
        }
    }

    int open() {
        return open.size();
    }

    @Override
    public CompletionStage<Connection> createAsync() {
        logins++;
        CompletableFuture<Connection> login = new CompletableFuture<>();
        if (state == State.SILENT) {
            agenda.after(30_000, () -> login.completeExceptionally(new IOException("connect timed out")));
        } else if (state == State.DOWN || (state == State.LIMITED && open.size() >= 3)) {
            agenda.after(ROUND_TRIP, () -> login.completeExceptionally(new IOException("refused")));
        } else {
            Connection connection = new Connection();
            open.add(connection);
            mostOpen = Math.max(mostOpen, open.size());
            agenda.after(3 * ROUND_TRIP, () -> login.complete(connection));
        }
        return login;
    }

    @Override
    public CompletionStage<Boolean> isReadyAsync(Connection connection) {
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        connection.question = answer;
        if (connection.lostWhile != State.SILENT) {
            agenda.after(
                    state == State.SLOW ? 3_000 : ROUND_TRIP, () -> answer.complete(connection.lostWhile == State.UP));
        }
        return answer;
    }

    @Override
    public void abort(Connection connection) {
        connection.question.completeExceptionally(new IOException("aborted"));
    }

    @Override
    public void destroy(Connection connection) {
        open.remove(connection);
    }

    @Override
    public boolean isWorthRetrying(Throwable creationFailure) {
        return true;
    }
}
