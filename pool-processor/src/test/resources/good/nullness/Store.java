package nullness;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;

public interface Store extends Parent<String, @Nullable Integer> {
    @Nullable String @Nullable [] arrays(String[] @Nullable [] rows, @Nullable String... rest);

    <R extends @Nullable Object> R bounded(Supplier<? extends @Nullable R> supplier);

    @Legacy.CheckForNull
    @Legacy.Scheduled
    String legacy(@Legacy.NotNull @Legacy.Scheduled String both);

    Map.@Nullable Entry<String, List<@Nullable String>> nested();

    @NullUnmarked
    String unmarked();

    @Pooled
    interface Factory extends ItemFactory<Store> {}
}
