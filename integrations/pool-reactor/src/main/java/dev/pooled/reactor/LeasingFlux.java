package dev.pooled.reactor;

import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;

/** Leases an item for each subscriber. */
final class LeasingFlux<T, R> extends Flux<R> {
    private final ItemSource<T> source;
    private final Function<? super T, ? extends Publisher<? extends R>> work;

    LeasingFlux(ItemSource<T> source, Function<? super T, ? extends Publisher<? extends R>> work) {
        this.source = source;
        this.work = Objects.requireNonNull(work, "work");
    }

    @Override
    public void subscribe(CoreSubscriber<? super R> subscriber) {
        new LeasingSubscription<T, R>(subscriber, work).start(source);
    }
}
