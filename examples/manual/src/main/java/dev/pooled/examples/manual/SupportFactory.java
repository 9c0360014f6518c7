package dev.pooled.examples.manual;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;

/** Makes sessions, and checks each before it is lent. */
@Pooled(name = "Support", min = 2, max = 10, facade = Answering.class)
public record SupportFactory(String password) implements ItemFactory<Session>, PreparationStrategy<Session> {
    @Override
    public Session create() {
        return new Session(password);
    }

    @Override
    public boolean isReady(Session session) {
        return session.isOpen();
    }
}
