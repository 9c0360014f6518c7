package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.util.List;

class Factories {
    @Pooled(name = "One")
    @Pooled(name = "Two")
    static class NoFactory {} // error: not-a-factory | NoFactory does not implement ItemFactory

    @Pooled
    @SuppressWarnings("rawtypes")
    interface Raw extends ItemFactory {} // error: raw-factory | ItemFactory<YourItem>

    @Pooled
    interface Generic<T> extends ItemFactory<T> {} // error: generic-class | Generic has type parameters

    static class Outer<T> {
        @Pooled
        abstract class Inner implements ItemFactory<T> {} // error: generic-class | Inner
    }

    @Pooled
    interface Mixed extends ItemFactory<Thread>, PreparationStrategy<String> {} // error: strategy-mismatch | makes java.lang.Thread but prepares java.lang.String

    private static class Secret {}

    @Pooled
    interface Secrets extends ItemFactory<List<Secret>> {} // error: inaccessible-type | invalid.Factories.Secret

    private static class Closed {
        @Pooled
        public interface Within extends ItemFactory<Integer> {} // error: inaccessible-type | Closed.Within
    }

    interface Clashing<T> {
        void put(T values);

        void put(List<Integer> values);
    }

    @Pooled
    interface Clashings extends ItemFactory<Clashing<List<String>>> {} // error: erasure-clash | put(java.util.List)
}
