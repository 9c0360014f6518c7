package dev.pooled.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.jmx.PoolJmx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SharedIdTest {
    private final Logger logger = Logger.getLogger("dev.pooled");
    private final List<String> log = new CopyOnWriteArrayList<>();

    @BeforeEach
    void captureLog() {
        logger.setFilter(record -> !log.add(record.getLevel() + " " + record.getMessage()));
    }

    @AfterEach
    void restoreLog() {
        logger.setFilter(null);
    }

    static List<Consumer<Pool<?>>> backEnds() {
        return List.of(PoolJmx::register, pool -> new Nowhere(pool.id()).bind(pool));
    }

    @ParameterizedTest
    @MethodSource("backEnds")
    void onlyASecondOpenPoolOfAnIdIsWarnedOf(Consumer<Pool<?>> bind) {
        try (Pool<Object> predecessor = pool("mail")) {
            bind.accept(predecessor);
        }
        try (Pool<Object> first = pool("mail");
                Pool<Object> other = pool("news");
                Pool<Object> second = pool("mail")) {
            List.of(first, first, other).forEach(bind);
            assertThat(log).isEmpty();

            List.of(second, second).forEach(bind);
            assertThat(log)
                    .singleElement()
                    .asString()
                    .startsWith("WARNING mail: another open pool has the same id")
                    .endsWith("a name of its own");
        }
    }

    private static Pool<Object> pool(String name) {
        return Pool.builder(Object::new).name(name).build();
    }

    private static final class Nowhere extends MetricsExport {
        Nowhere(String id) {
            super(id, System::nanoTime);
        }

        @Override
        protected boolean hasBackEndOf(MetricsExport other) {
            return other instanceof Nowhere;
        }

        @Override
        protected void register() {}

        @Override
        protected void unregister() {}

        @Override
        protected void add(Metric counter, String tagValue, int amount) {}

        @Override
        protected void record(Metric histogram, long nanos) {}
    }
}
