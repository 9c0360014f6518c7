package dev.pooled.examples.manual;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.function.Supplier;

/** Logs each new session in with the password of the moment. */
@Pooled(min = 2, max = 10)
public record SessionFactory(Supplier<String> password) implements ItemFactory<Session> {
    @Override
    public Session create() {
        return new Session(password.get());
    }
}
