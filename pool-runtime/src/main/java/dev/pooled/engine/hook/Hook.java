package dev.pooled.engine.hook;

import dev.pooled.ItemConsumer;
import org.jspecify.annotations.Nullable;

/** One of the user's methods, in the form that they chose: blocking, or returning a stage. */
final class Hook<T> {
    @FunctionalInterface
    interface Method<T> {
        @Nullable
        Object call(T item) throws Exception;
    }

    final String name;
    final boolean returnsStage;
    final Method<T> method;

    private Hook(String name, boolean returnsStage, Method<T> method) {
        this.name = name;
        this.returnsStage = returnsStage;
        this.method = method;
    }

    static <T> Hook<T> blocking(String name, Method<T> method) {
        return new Hook<>(name, false, method);
    }

    static <T> Hook<T> blockingVoid(String name, ItemConsumer<T, Exception> method) {
        return blocking(name, item -> {
            method.accept(item);
            return null;
        });
    }

    static <T> Hook<T> async(String name, Method<T> method) {
        return new Hook<>(name + "Async", true, method);
    }
}
