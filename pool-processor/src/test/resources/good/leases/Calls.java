package leases;

import java.io.Closeable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

public interface Calls extends Closeable {
    int id();

    void fail(Exception failure) throws Exception;

    <S extends CompletionStage<String>> S custom(S stage);

    CompletableFuture<String> later(CompletableFuture<String> stage);

    CompletionStage<? extends CharSequence> refuse();

    Object anything();

    <R> R pick(java.util.function.Function<Calls, R> picker);

    void shutdown();
}
