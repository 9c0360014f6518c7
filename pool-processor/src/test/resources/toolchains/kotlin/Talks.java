package talk;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedItemFactory;
import dev.pooled.annotation.Pooled;

@Pooled(max = 1, facade = Asker.class, guard = Cursor.class)
public interface Talks extends ItemFactory<Talk> {
    @Pooled(max = 1)
    interface Closers extends ItemFactory<Closer> {}

    @Pooled(name = "Keyed", maxPerKey = 1, facade = Asker.class)
    interface ByTopic extends KeyedItemFactory<String, Talk> {}
}
