package options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.time.Duration;
import java.util.function.Supplier;

public class OptionChecks {
    static final String SLOW = "2" + "m";

    @Pooled(name = "Every", min = 1, max = 3, leaseTimeout = SLOW, preparationTimeout = "1.5s", creationTimeout = "PT7S",
            idleTimeout = "2h", maxLifetime = "400d", maxUses = 9, keepAlive = "90 s", skipReadyCheckWithin = "250us",
            inlineReadyCheck = true, maxWaiters = 0, maxConcurrentCreates = Pooled.UNLIMITED, fair = true,
            leakThreshold = "1d", failFast = false, closeTimeout = "NONE")
    @Pooled(name = "Plain")
    @Pooled(name = "Endless", leaseTimeout = "9999999999999d", idleTimeout = "9999999999999d", max = Pooled.UNLIMITED)
    static class Builders implements ItemFactory<StringBuilder>, PreparationStrategy<CharSequence> {
        public StringBuilder create() { return new StringBuilder(); }

        public boolean isReady(CharSequence item) { return item.length() > 0; }

        public void prepare(CharSequence item) { ((StringBuilder) item).append("ready"); }
    }

    static class Unannotated extends Builders {}

    @Pooled.List({@Pooled(name = "One", max = 1), @Pooled(name = "Two", max = 2)})
    interface Listed extends ItemFactory<Object> {}

    public static void everyValueReachesThePool() {
        try (var pool = new EveryStringBuilderPool(new Builders());
                var byHand = Pool.builder(new Builders()).name("Every").min(1).max(3)
                        .leaseTimeout(Duration.ofMinutes(2)).preparationTimeout(Duration.ofMillis(1500))
                        .creationTimeout(Duration.ofSeconds(7)).idleTimeout(Duration.ofHours(2))
                        .maxLifetime(Duration.ofDays(400)).maxUses(9).keepAlive(Duration.ofSeconds(90))
                        .skipReadyCheckWithin(Duration.ofNanos(250_000)).inlineReadyCheck(true).maxWaiters(0)
                        .maxConcurrentCreates(PoolOptions.UNLIMITED).fair(true).leakThreshold(Duration.ofDays(1))
                        .failFast(false).closeTimeout(PoolOptions.NO_LIMIT).build()) {
            assertThat(pool.options()).isEqualTo(byHand.options());
            assertThat(pool.id()).isEqualTo("Every.StringBuilder");
        }
    }

    public static void whatTheCompilerAcceptsAlsoStarts() {
        try (var pool = new EndlessStringBuilderPool(new Builders()); var item = pool.client()) {
            assertThat(item).hasToString("ready");
        }
    }

    public static void theCustomizerOverridesTheAnnotation() {
        try (var pool = new OneObjectPool(Object::new, builder -> builder.max(7)); var other = new TwoObjectPool(Object::new)) {
            assertThat(pool.options().max()).isEqualTo(7);
            assertThat(other.options().max()).isEqualTo(2);
        }
    }

    public static void aSubclassOfTheFactoryServesItsPoolsAndGetsNoneOfItsOwn() {
        try (var pool = new PlainStringBuilderPool(new Unannotated())) {
            assertThat(pool.call(StringBuilder::toString).length()).isEqualTo(5);
        }
    }

    @Pooled(defaultFactory = true)
    record Token(String maker) {
        Token() { this("constructor"); }
    }

    public static void onlyADefaultFactoryPoolHasAConstructorWithoutArguments() {
        Supplier<Token> provider = () -> new Token("container");
        try (var own = new TokenPool(); var provided = new TokenPool(provider::get);
                var first = own.client(); var second = provided.client()) {
            assertThat(first.maker() + " " + second.maker()).isEqualTo("constructor container");
        }
        assertThat(PlainStringBuilderPool.class.getConstructors()).noneMatch(made -> made.getParameterCount() == 0);
    }
}
