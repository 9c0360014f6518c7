package app.reactor;

import dev.pooled.Pool;
import dev.pooled.reactor.ReactorPools;
import reactor.core.publisher.Mono;

/** Leases an item for a {@code Mono}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        try (Pool<StringBuilder> pool = Pool.builder(() -> new StringBuilder("hello")).build()) {
            System.out.println(ReactorPools.withItem(pool, text -> Mono.just(text + " from Reactor")).block());
        }
    }
}
