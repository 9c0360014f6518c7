package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static dev.pooled.reactor.ReactorPools.withItemMany;

import io.micrometer.context.ContextRegistry;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

class ContextTest extends PoolFixture {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    @Test
    void theWorkSeesTheContextWhetherOrNotItWaited() {
        open();
        Mono<String> user = Mono.deferContextual(context -> Mono.just(context.get("user")));
        var holder = pool.lease();

        StepVerifier.create(Flux.concat(withItem(pool, item -> user), withItemMany(pool, item -> user))
                        .contextWrite(Context.of("user", "Ada")))
                .then(holder::release)
                .expectNext("Ada", "Ada")
                .verifyComplete();
    }

    @Test
    void automaticPropagationRestoresThreadLocalsOnThePoolsThread() {
        open();
        var holder = pool.lease();
        ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
        Hooks.enableAutomaticContextPropagation();
        try {
            StepVerifier.create(withItem(pool, item -> Mono.just("in: " + USER.get()))
                            .map(inside -> inside + ", after: " + USER.get())
                            .contextWrite(Context.of("user", "Ada")))
                    .then(holder::release)
                    .expectNext("in: Ada, after: Ada")
                    .verifyComplete();
        } finally {
            Hooks.disableAutomaticContextPropagation();
            ContextRegistry.getInstance().removeThreadLocalAccessor("user");
        }
    }
}
