package nullness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.lang.reflect.Method;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;

public class NullnessChecks {
    @Pooled
    interface Runnables extends ItemFactory<Runnable> {}

    public static void keepsANullableThatIsInheritedThroughAVariable() throws Exception {
        Method find = StoreClient.class.getMethod("find", String.class);
        assertThat(find.getAnnotatedReturnType().isAnnotationPresent(Nullable.class)).isTrue();
        assertThat(find.getAnnotatedParameterTypes()[0].getAnnotations()).isEmpty();
    }

    public static void copiesNullnessOnceAndNoFrameworkAnnotation() throws Exception {
        Method legacy = StoreClient.class.getMethod("legacy", String.class);
        assertThat(legacy.getAnnotations()).singleElement().isInstanceOf(Legacy.CheckForNull.class);
        assertThat(legacy.getParameterAnnotations()[0]).singleElement().isInstanceOf(Legacy.NotNull.class);
    }

    public static void anUnmarkedItemStaysUnmarkedInAMarkedPackage() {
        assertThat(RunnableClient.class.isAnnotationPresent(NullUnmarked.class)).isTrue();
    }
}
