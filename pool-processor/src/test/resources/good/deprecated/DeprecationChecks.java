package deprecated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

@SuppressWarnings({"deprecation", "removal"})
public class DeprecationChecks {
    @Pooled(name = "Old")
    @Deprecated(since = "2", forRemoval = true)
    interface OldFactory extends ItemFactory<Runnable> {}

    @Pooled
    interface Relics extends ItemFactory<Items.Relic> {}

    @Pooled(facade = Items.Mixed.class)
    interface Mixeds extends ItemFactory<Items.Mixed> {}

    public static void carriesDeprecationOverFromFactoryItemAndMethod() throws Exception {
        assertThat(OldRunnablePool.class.getAnnotation(Deprecated.class).since()).isEqualTo("2");
        assertThat(RelicClient.class.getAnnotation(Deprecated.class).forRemoval()).isTrue();
        assertThat(MixedClient.class.getMethod("doomed").getAnnotation(Deprecated.class).forRemoval()).isTrue();
        assertThat(MixedClient.class.getMethod("relic").getAnnotations()).isEmpty();
        assertThat(MixedPool.class.getAnnotations()).isEmpty();
    }

    public static void deprecatedMethodsAndConstructorsStillWork() {
        try (var mixeds = new MixedPool(() -> new Items.Mixed() {}); var aged = new AgedPool(); var item = aged.client()) {
            assertThat(mixeds.facade().doomed() + item.age()).isEqualTo(3);
        }
    }
}
