package dev.pooled.engine.hook;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user's code of one pool. A pool without a strategy checks nothing. */
public record Hooks<T>(
        ItemFactory<T> factory,
        @Nullable PreparationStrategy<T> preparation,
        List<Class<? extends Throwable>> reusableAfter) {
    public boolean isReusableAfter(Throwable failure) {
        for (Class<?> type : reusableAfter) {
            if (type.isInstance(failure)) {
                return true;
            }
        }
        return factory.isReusableAfter(failure);
    }

    public PreparationStrategy<T> strategy() {
        return Objects.requireNonNull(preparation);
    }

    /** Whether there is a {@code reset} to run. Without one, a release is one atomic step instead of two. */
    public boolean resets() {
        try {
            return factory.getClass().getMethod("reset", Object.class).getDeclaringClass() != ItemFactory.class;
        } catch (NoSuchMethodException | LinkageError unknown) {
            return true;
        }
    }
}
