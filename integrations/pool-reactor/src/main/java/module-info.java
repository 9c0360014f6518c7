/** Leases as Reactor's {@code Mono} and {@code Flux}. Start at {@link dev.pooled.reactor.ReactorPools}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Their manifests fix their names.
module dev.pooled.reactor {
    requires transitive dev.pooled;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static org.jspecify;

    exports dev.pooled.reactor;
}
