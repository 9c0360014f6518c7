package results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Flux;

public class ResultChecks {
    interface Tree extends Iterable<Tree> {
        int size();
    }

    interface Named {
        String name();
    }

    interface Finished {
        default Map<String, Set<Path>> files() { return Map.of("a", Set.of(Path.of("b"))); }

        default List<Tree> trees() { return List.of(); }

        default Named named() { return () -> "name"; }

        default Temporal time() { return null; }
    }

    @Pooled(defaultFactory = true, facade = Finished.class)
    static class Catalog implements Finished {}

    interface Fluent {
        Fluent add(String part);
    }

    @Pooled(defaultFactory = true)
    static class Message implements Fluent {
        public Fluent add(String part) { return this; }
    }

    @Pooled
    interface Fluxes extends ItemFactory<Flux<String>> {}

    public static void aFacadeMayReturnCollectionsAndOtherFinishedValues() {
        try (var pool = new CatalogPool()) {
            assertThat(pool.facade().files()).containsOnlyKeys("a");
            assertThat(pool.facade().named().name()).isEqualTo("name");
        }
    }

    public static void theClientOfAClassStandsInWhereAMethodReturnsOneOfItsInterfaces() {
        try (var pool = new MessagePool()) {
            Fluent chain;
            try (var client = pool.client()) {
                chain = client.add("a").add("b");
                assertThat(chain).isSameAs(client);
            }
            assertThatThrownBy(() -> chain.add("c")).isInstanceOf(IllegalStateException.class);
        }
    }

    public static void safeVarargsOfAReifiableTypeCompileWithoutAWarning() {
        try (var pool = new FluxPool(() -> Flux.just("b")); var client = pool.client()) {
            assertThat(client.startWith("a").collectList().block()).containsExactly("a", "b");
        }
    }
}
