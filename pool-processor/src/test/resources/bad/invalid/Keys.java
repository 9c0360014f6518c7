package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.util.List;

class Keys {
    @Pooled(name = "A", maxPerKey = 3) // error: not-keyed | Plain is not a KeyedItemFactory
    interface Plain extends ItemFactory<Thread> {}

    @Pooled(defaultFactory = true, maxPerKey = 3) // error: not-keyed | Use max
    static class OwnItem {}

    @Pooled(name = "B", min = 4, maxPerKey = 3) // error: min-above-max | Lower min or raise maxPerKey
    interface Cramped extends KeyedItemFactory<String, Thread> {}

    @Pooled(name = "C", maxPerKey = 0) // error: bad-option | maxPerKey
    interface Empty extends KeyedItemFactory<String, Thread> {}

    @Pooled(name = "D")
    @SuppressWarnings("rawtypes")
    interface RawFactory extends KeyedItemFactory {} // error: raw-factory | KeyedItemFactory<YourKey, YourItem>

    @Pooled(name = "E")
    @SuppressWarnings("rawtypes")
    interface RawKey extends KeyedItemFactory<List, Thread> {} // error: bad-key-type | java.util.List is raw

    @Pooled(name = "F")
    interface ArrayKey extends KeyedItemFactory<byte[], Thread> {} // error: bad-key-type | byte[] is an array

    private record Secret() {}

    @Pooled(name = "G")
    interface HiddenKey extends KeyedItemFactory<List<Secret>, Thread> {} // error: inaccessible-type | invalid.Keys.Secret

    @Pooled(name = "H")
    interface Both extends ItemFactory<Thread>, KeyedItemFactory<String, Thread> {} // error: two-factory-kinds | Both is both

    @Pooled(name = "I")
    interface PreparesKeys extends KeyedItemFactory<String, Thread>, PreparationStrategy<String> {} // error: strategy-mismatch | makes java.lang.Thread

    @Pooled(defaultFactory = true) // error: default-factory | it is a factory
    static class NoItem implements KeyedItemFactory<String, Thread> {
        public Thread create(String key) { return null; }
    }
}
