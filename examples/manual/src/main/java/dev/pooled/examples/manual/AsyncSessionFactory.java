package dev.pooled.examples.manual;

import dev.pooled.AsyncItemFactory;
import java.util.concurrent.CompletionStage;

/** Makes sessions without holding a thread while they log in. */
public record AsyncSessionFactory(String password) implements AsyncItemFactory<Session> {
    @Override
    public CompletionStage<Session> createAsync() {
        return Session.connect(password);
    }
}
