package dev.pooled;

import org.jspecify.annotations.Nullable;

/**
 * Work on an item that has a result.
 *
 * @param <T> the item type
 * @param <R> the result type
 * @param <X> what the work may throw
 */
@FunctionalInterface
@SuppressWarnings("exports") // JSpecify stays optional for users.
public interface ItemFunction<T, R extends @Nullable Object, X extends Exception> {
    /** Does the work. The item must not be used after this returns. */
    R apply(T item) throws X;
}
