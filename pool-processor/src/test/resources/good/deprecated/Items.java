package deprecated;

import dev.pooled.annotation.Pooled;
import java.util.List;

@SuppressWarnings({"deprecation", "removal"})
public class Items {
    @Deprecated(forRemoval = true)
    public interface Relic {}

    public interface Older extends AutoCloseable {
        @Deprecated(forRemoval = true)
        default void revived() {}

        @Override
        @Deprecated
        default void close() {}
    }

    public interface Mixed extends Older {
        @Deprecated(forRemoval = true)
        default int doomed() { return 1; }

        @Override
        default void revived() {}

        default List<Relic> relic() { return List.of(); }
    }

    @Pooled(defaultFactory = true)
    public static class Aged {
        @Deprecated(forRemoval = true)
        public Aged() {}

        public int age() { return 2; }
    }
}
